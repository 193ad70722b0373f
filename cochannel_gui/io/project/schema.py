"""The typed schema of project.json. docs/formats.md describes its keys.

A stored key never changes. To rename a field here, keep the key with `field(name=...)`.
"""

import json
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from cochannel_gui.auditory.gfcc import COEFFICIENT_COUNT
from cochannel_gui.core.annotations import Annotation, Tier, build_default_tiers
from cochannel_gui.errors import CochannelError
from cochannel_gui.grouping.adaptation import FOLD_COUNT
from cochannel_gui.settings import DEFAULT_SHORTEST_PAUSE_SECONDS, SHORTEST_PAUSE
from cochannel_gui.tandem.embeddings import EMBEDDING_SIZE
from cochannel_gui.tandem.slots import CEPSTRUM_SIZE

FORMAT_NAME = "cochannel-gui project"
VERSION = 6

Finite = Annotated[float, Meta(ge=-1e30, le=1e30)]
Index = Annotated[int, Meta(ge=0)]
Count = Annotated[int, Meta(gt=0)]
Bit = Annotated[int, Meta(ge=0, le=1)]
Embedding = Annotated[list[Finite], Meta(min_length=EMBEDDING_SIZE, max_length=EMBEDDING_SIZE)]
Cepstrum = Annotated[list[Finite], Meta(min_length=COEFFICIENT_COUNT, max_length=COEFFICIENT_COUNT)]
Discriminant = Annotated[
    list[Finite], Meta(min_length=CEPSTRUM_SIZE + 1, max_length=CEPSTRUM_SIZE + 1)
]
Discriminants = Annotated[list[Discriminant], Meta(min_length=FOLD_COUNT, max_length=FOLD_COUNT)]
AnnotationEntry = tuple[Finite, Finite, str]  # start and end in seconds, and text


class NewerVersionError(CochannelError):
    """The file's format version is above VERSION."""


class RecordingEntry(Struct):
    """The properties of the audio in audio.npy."""

    sample_rate: Count = field(name="rate")
    name: str
    channel_count: Count = field(name="channels")
    mixdown: str
    notes: tuple[str, ...]


class SettingsEntry(Struct):
    """The grouping's settings. `Settings` checks their ranges."""

    features: str
    talkers: str
    lam: float
    a: float
    b: float
    population: int
    generations: int
    crossover: float
    mutation: float
    seed: int
    # Since version 5.
    local_search: bool = True
    early_stop: bool = True
    unvoiced_rule: str = "extended"


class TierEntry(Struct):
    """One annotation tier. Times are in seconds."""

    name: str
    annotations: tuple[AnnotationEntry, ...] = field(name="labels")
    is_point_tier: bool
    boundaries: tuple[Finite, ...]
    time_range: tuple[Finite, Finite]
    talker_index: Bit | None = field(name="talker", default=None)  # since version 4


class AnchorsEntry(Struct, omit_defaults=True):
    """Each talker's mean learned features. Version 1 stored them only if they had been used."""

    learned: tuple[Embedding, Embedding] | None = None


class GfccClustersEntry(Struct):
    """Each talker's mean GFCC, and the discriminant between them."""

    centroids: tuple[Cepstrum, Cepstrum]
    axis: Cepstrum


class StreamEntry(Struct, array_like=True):
    """One stream, stored as an array. Frames count from the start of its section."""

    start: Index
    frame_count: Count
    lock_state: Annotated[int, Meta(ge=-1, le=2)]
    slot: Bit = 0  # since version 3


class SectionEntry(Struct, omit_defaults=True):
    """One section. A file of differences omits `start` or `grouping_key` for unchanged parts.

    Since version 6, one with `unanalyzed_frame_count` is a placeholder, and has no arrays.
    """

    talker_indices: list[Bit] = field(name="labels")
    best_fitness: tuple[Finite, ...]
    mean_fitness: tuple[Finite, ...]
    is_searched: bool = field(name="searched")
    start: Index | None = None
    streams: list[StreamEntry] | None = None
    segment_overrides: list[tuple[Index, Bit]] | None = field(name="segment_pins", default=None)
    is_swapped: bool | None = field(name="swapped", default=None)
    has_ranges: bool = False  # since version 4
    has_paint: bool = False  # since version 4
    grouping_key: str | None = None
    unanalyzed_frame_count: Count | None = field(name="unanalyzed_frames", default=None)
    mask_keys: list[str] | None = field(name="masks", default=None)  # versions 1 and 2


class _Header(Struct):
    format_name: str = field(name="format")
    version: Count


class _CommonEntries(_Header):
    settings: SettingsEntry
    talker_names: tuple[str, str] = field(name="names")
    has_sources: bool
    has_ideal_streams: bool = field(name="ideal_streams")
    centroids: tuple[Embedding, Embedding] = field(name="voices")
    is_single_talker: bool = field(name="one_talker")
    anchors: AnchorsEntry
    sections: list[SectionEntry]


class _Version1Recording(RecordingEntry, kw_only=True):
    warning: str
    notes: tuple[str, ...] = ()


class _Version1(_CommonEntries):
    recording: _Version1Recording
    annotations: list[AnnotationEntry] = field(name="labels")


class _Version2(_CommonEntries):
    recording: RecordingEntry
    tiers: list[TierEntry]


class ProjectEntry(_Version2):
    """All of project.json. After a migration, `version` is still that of the file."""

    other_talker_frame_count: Index = field(name="other_voice_frames")
    are_clusters_outdated: bool = field(name="are_voices_outdated")
    model_version: Count
    # Since version 4.
    shortest_pause_seconds: Annotated[
        float, Meta(ge=SHORTEST_PAUSE.minimum, le=SHORTEST_PAUSE.maximum)
    ] = field(name="shortest_pause", default=DEFAULT_SHORTEST_PAUSE_SECONDS)
    discriminants: Discriminants | None = None
    gfcc_clusters: GfccClustersEntry | None = None  # since version 5


def build_tier_entry(tier: Tier) -> TierEntry:
    """Convert `tier` to its stored form."""
    annotations = tuple((start, end, text) for start, end, text in tier.annotations)
    return TierEntry(
        tier.name,
        annotations,
        tier.is_point_tier,
        tier.boundaries,
        tier.time_range,
        tier.talker_index,
    )


def _migrate_version_1(old: _Version1) -> _Version2:
    """Version 1 had one warning instead of notes, and annotations without tiers."""
    entries = msgspec.structs.asdict(old)
    tiers = build_default_tiers(map(Annotation._make, entries.pop("annotations")))
    old.recording.notes = tuple(filter(None, [old.recording.warning]))
    return _Version2(**entries, tiers=list(map(build_tier_entry, tiers)))


def _migrate_version_2(old: _Version2) -> ProjectEntry:
    """Version 2 also had masks instead of slots, which `convert_masks_to_slots` reads."""
    return ProjectEntry(
        **msgspec.structs.asdict(old),
        other_talker_frame_count=0,
        are_clusters_outdated=False,
        model_version=1,
    )


def encode_project(entry: ProjectEntry) -> str:
    """Return the text of project.json."""
    # Unlike msgspec's codec, `json` accepts the lone surrogates of an undecodable file name.
    return json.dumps(msgspec.to_builtins(entry))


def decode_project(data: bytes) -> ProjectEntry:
    """Validate project.json of any version. A `CochannelError` names the invalid key."""
    try:
        tree = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise CochannelError(f"project.json is not valid JSON ({error})") from None
    try:
        header = msgspec.convert(tree, _Header)
        if header.format_name != FORMAT_NAME:
            raise CochannelError(f"format must be {FORMAT_NAME!r}, got {header.format_name!r:.60}")
        if header.version > VERSION:
            raise NewerVersionError(
                f"a newer release of cochannel-gui saved it (format version {header.version}, "
                f"expected at most {VERSION}); upgrade to open it"
            )
        if header.version == 1:
            return _migrate_version_2(_migrate_version_1(msgspec.convert(tree, _Version1)))
        if header.version == 2:
            return _migrate_version_2(msgspec.convert(tree, _Version2))
        return msgspec.convert(tree, ProjectEntry)
    except msgspec.ValidationError as error:
        raise CochannelError(f"project.json is invalid ({error})") from None
