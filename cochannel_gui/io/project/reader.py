"""Reads a project file of any version, and checks that its parts are consistent."""

import zipfile
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT, HOP_LENGTH
from cochannel_gui.core.annotations import Annotation, Tier, split_into_rows
from cochannel_gui.core.recording import Recording, check_duration_and_rate, check_samples
from cochannel_gui.core.section import Section, create_placeholder_section
from cochannel_gui.core.separation import Grouping, Separation
from cochannel_gui.errors import CochannelError
from cochannel_gui.grouping.gfcc_clusters import GfccClusters
from cochannel_gui.grouping.talkers import TalkerClusters
from cochannel_gui.io.project.array_archive import (
    get_member_size,
    open_archive,
    read_array,
    read_member,
)
from cochannel_gui.io.project.mask_migration import convert_masks_to_slots
from cochannel_gui.io.project.schema import (
    NewerVersionError,
    ProjectEntry,
    RecordingEntry,
    SectionEntry,
    TierEntry,
    decode_project,
)
from cochannel_gui.pipeline.linking import (
    add_gfcc_clusters,
    build_separation,
    compute_anchors,
    replace_analysis,
)
from cochannel_gui.settings import Settings
from cochannel_gui.tandem.embeddings import EMBEDDING_SIZE, VOICE_MODEL_VERSION
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.tandem.separator import MARGIN_FRAMES
from cochannel_gui.tandem.slots import Slots, create_silent_slots
from cochannel_gui.tandem.streams import Stream
from cochannel_gui.utils.arrays import Floats, Ints
from cochannel_gui.utils.cancellation import CancelCheck, never_cancel

PROJECT_SUFFIX = ".cochannel"
_FIRST_VERSION_WITH_SLOTS = 3


def _check_range(name: str, value: float, minimum: float, maximum: float) -> None:
    if not minimum <= value <= maximum:
        expected = minimum if minimum == maximum else f"from {minimum} to {maximum}"
        raise CochannelError(f"{name} must be {expected}, got {value}")


def _read_recording(archive: zipfile.ZipFile, entry: RecordingEntry) -> Recording:
    check_duration_and_rate(0, entry.sample_rate)
    check_duration_and_rate(
        get_member_size(archive, "audio.npy") / 4 / entry.sample_rate, entry.sample_rate
    )
    samples = read_array(archive, "audio", np.float32, None)
    check_samples(np.array([samples.min(), samples.max()]))
    return Recording(
        samples, entry.sample_rate, entry.name, entry.channel_count, entry.mixdown, entry.notes
    )


def _read_streams(
    archive: zipfile.ZipFile, directory: str, entry: SectionEntry, frame_count: int
) -> tuple[Stream, ...]:
    row_count = sum(stream.frame_count for stream in entry.streams or ())
    pitch = read_array(archive, f"{directory}/pitch", np.float32, row_count)
    embeddings = read_array(archive, f"{directory}/voice", np.float16, row_count, EMBEDDING_SIZE)
    if pitch.min(initial=1) <= 0:
        raise CochannelError(f"{directory}/pitch.npy must be positive, got {pitch.min()}")
    streams, rows = [], slice(0, 0)
    for stream in entry.streams or ():
        stop = stream.start + stream.frame_count
        _check_range(f"the end of a stream in {directory}", stop, 1, frame_count)
        rows = slice(rows.stop, rows.stop + stream.frame_count)
        streams.append(
            Stream(
                stream.start,
                pitch[rows],
                embeddings[rows],
                stream.slot,
                LockState(stream.lock_state),
            )
        )
    return tuple(streams)


def _read_states(archive: zipfile.ZipFile, name: str, maximum: LockState, *shape: int) -> Ints:
    states = read_array(archive, name, np.int8, *shape)
    for state in (states.min(), states.max()):
        _check_range(f"{name}.npy", state, LockState.UNLOCKED.value, maximum.value)
    return states


def _read_section_arrays(
    archive: zipfile.ZipFile, directory: str, entry: SectionEntry, start: int
) -> Section:
    """Return the section with silent slots."""
    levels = read_array(archive, f"{directory}/levels", np.uint8, None, CHANNEL_COUNT)
    streams = _read_streams(archive, directory, entry, len(levels))
    stream_units = read_array(archive, f"{directory}/stream_units", np.int16, *levels.shape)
    segment_units = read_array(archive, f"{directory}/segment_units", np.int16, *levels.shape)
    for stream_id in (stream_units.min(), stream_units.max()):
        _check_range(f"{directory}/stream_units.npy", stream_id, 0, len(streams))
    _check_range(f"{directory}/segment_units.npy", segment_units.min(), 0, segment_units.size)
    overrides = dict(entry.segment_overrides or ())
    for segment in overrides:
        _check_range(f"segment_pins in {directory}", segment, 0, int(segment_units.max()) - 1)
    slots, is_swapped = create_silent_slots(len(levels)), bool(entry.is_swapped)
    ranges = paint = None
    if entry.has_ranges:
        ranges = _read_states(archive, f"{directory}/ranges", LockState.DISCARDED, len(levels))
    if entry.has_paint:
        paint = _read_states(archive, f"{directory}/paint", LockState.SECOND_TALKER, *levels.shape)
    return Section(
        start,
        levels,
        slots,
        streams,
        stream_units,
        segment_units,
        overrides,
        is_swapped,
        ranges,
        paint,
    )


def _read_slots(archive: zipfile.ZipFile, directory: str, frame_count: int, key: str) -> Slots:
    sample_count = (frame_count + 2 * MARGIN_FRAMES) * HOP_LENGTH
    samples = read_array(archive, f"{directory}/slot_sounds", np.float16, 2, sample_count)
    mask = read_array(archive, f"{directory}/slot_mask", np.uint8, frame_count, CHANNEL_COUNT)
    return Slots(samples, mask, key)


def _read_section(
    archive: zipfile.ZipFile,
    project: ProjectEntry,
    recording: Recording,
    index: int,
    base: Separation | None,
) -> Section:
    """The parts that a file of differences omits come from `base`."""
    directory, entry = f"sections/{index}", project.sections[index]

    def get_base_section(missing_key: str) -> Section:
        if base is None or index >= len(base.sections):
            raise CochannelError(f"{directory} lacks the key {missing_key}")
        return base.sections[index]

    if entry.start is None:
        section = get_base_section("start")
    elif entry.unanalyzed_frame_count:
        stop = entry.start + entry.unanalyzed_frame_count
        _check_range(f"the end of {directory}", stop, 1, recording.frame_count)
        section = create_placeholder_section(entry.start, stop)
    else:
        section = _read_section_arrays(archive, directory, entry, entry.start)
    stream_count = len(section.streams)
    _check_range(
        f"the number of labels in {directory}",
        len(entry.talker_indices),
        stream_count,
        stream_count,
    )
    if section.is_placeholder:
        return section
    if entry.grouping_key is not None:
        slots = _read_slots(archive, directory, section.frame_count, entry.grouping_key)
    elif project.version >= _FIRST_VERSION_WITH_SLOTS:
        slots = get_base_section("grouping_key").slots
        expected = slots.frame_count
        _check_range(f"the frame count of {directory}", section.frame_count, expected, expected)
    else:
        return section
    return replace(section, slots=slots)


def _read_sources(
    archive: zipfile.ZipFile, recording: Recording, base: Separation | None
) -> tuple[Floats, Floats] | None:
    if base and "source1.npy" not in archive.namelist():
        return base.sources
    first, second = (
        read_array(archive, f"source{number}", np.float32, len(recording.analysis_samples))
        for number in (1, 2)
    )
    return first, second


def _build_grouping(entry: SectionEntry, settings: Settings) -> Grouping:
    return Grouping(
        np.array(entry.talker_indices, np.int8),
        entry.best_fitness,
        entry.mean_fitness,
        settings if entry.is_searched else None,
    )


def _build_tier(entry: TierEntry) -> Tier:
    annotations = tuple(map(Annotation._make, entry.annotations))
    is_valid = split_into_rows(annotations) == [annotations] * bool(annotations) and all(
        annotation.start <= annotation.end and annotation.is_point == entry.is_point_tier
        for annotation in annotations
    )
    if not is_valid:
        kind = "points" if entry.is_point_tier else "intervals"
        raise CochannelError(f"tier {entry.name!r:.60} must hold sorted, disjoint {kind}")
    return Tier(
        entry.name,
        annotations,
        entry.is_point_tier,
        entry.boundaries,
        entry.time_range,
        entry.talker_index,
    )


def _read_separation(
    archive: zipfile.ZipFile, base: Separation | None, check_cancelled: CancelCheck
) -> Separation:
    project = decode_project(read_member(archive, "project.json"))
    recording = base.recording if base else _read_recording(archive, project.recording)
    settings, stop = Settings(**msgspec.structs.asdict(project.settings)), 0
    sections = []
    for index in range(len(project.sections)):
        check_cancelled()
        section = _read_section(archive, project, recording, index, base)
        _check_range(f"the start of sections/{index}", section.start, stop, stop)
        sections.append(section)
        stop = section.stop
    _check_range("the end of the last section", stop, 0, recording.frame_count)
    clusters = TalkerClusters(
        np.array(project.centroids, np.float32),
        project.is_single_talker,
        project.other_talker_frame_count,
        project.model_version,
        None if project.discriminants is None else np.array(project.discriminants),
    )
    anchors, gfcc = project.anchors.learned, project.gfcc_clusters
    separation = Separation(
        recording,
        settings,
        tuple(sections),
        tuple(_build_grouping(entry, settings) for entry in project.sections),
        clusters,
        np.array(anchors) if anchors else compute_anchors(sections, clusters),
        project.talker_names,
        tuple(map(_build_tier, project.tiers)),
        _read_sources(archive, recording, base) if project.has_sources else None,
        project.has_ideal_streams,
        project.are_clusters_outdated,
        project.shortest_pause_seconds,
        GfccClusters(np.array(gfcc.centroids), np.array(gfcc.axis)) if gfcc else None,
    )
    separation = add_gfcc_clusters(separation)
    if clusters.model_version != VOICE_MODEL_VERSION and not separation.is_complete:
        # The remaining sections would get embeddings of another model, so analysis restarts.
        # No edit is lost: streams cannot be edited until it is complete.
        return replace_analysis(separation, build_separation(recording, (), settings))
    if project.version < _FIRST_VERSION_WITH_SLOTS:
        mask_keys = {
            index: entry.mask_keys or []
            for index, entry in enumerate(project.sections)
            if entry.start is not None
        }
        return convert_masks_to_slots(separation, archive, mask_keys, check_cancelled)
    return separation


def load_project(
    path: Path, base: Separation | None = None, check_cancelled: CancelCheck = never_cancel
) -> Separation:
    """Read a project. `base` is required for a file that `save_project` wrote with one."""
    try:
        with path.open("rb") as file, open_archive(file) as archive:
            return _read_separation(archive, base, check_cancelled)
    except NewerVersionError as error:
        cause = str(error)
    except CochannelError as error:
        cause = f"it is damaged, or is not a project: {error}"
    except OSError as error:
        cause = str(error.strerror).lower()
    raise CochannelError(f"Cannot open {path}: {cause}.")
