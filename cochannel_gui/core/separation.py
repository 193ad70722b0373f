"""A recording with its analysis and grouping. It is immutable, so undo stores references."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cochannel_gui.core.annotations import Tier
from cochannel_gui.core.recording import Recording
from cochannel_gui.core.section import Section
from cochannel_gui.grouping.gfcc_clusters import GfccClusters
from cochannel_gui.grouping.search import Generation
from cochannel_gui.grouping.talkers import TalkerClusters
from cochannel_gui.settings import DEFAULT_SHORTEST_PAUSE_SECONDS, FeatureKind, Settings, TalkerMode
from cochannel_gui.utils.arrays import Floats, Ints, freeze_arrays

_MIN_THIRD_VOICE_FRAMES = 150  # for `third_talker_note`


@dataclass(frozen=True, eq=False)
class Grouping:
    """The assignment of one section's streams to talkers, and the search that found it."""

    talker_indices: Ints  # (streams,): 0 or 1
    best_fitness: tuple[float, ...] = ()  # J, for each generation
    mean_fitness: tuple[float, ...] = ()
    settings: Settings | None = None  # of the search; None if the section is pending
    # If true, the refined stage routes each stream entirely to its talker.
    skips_confidence_weighting: bool = False
    # Every generation of the search, for replay. Not saved; empty if there was no search.
    generations: tuple[Generation, ...] = ()

    def __post_init__(self) -> None:
        freeze_arrays(self.talker_indices)


@dataclass(frozen=True, eq=False)
class Separation:
    """The complete state of a project. `groupings` has one entry for each of `sections`.

    `sections` are consecutive from frame 0. Until `is_complete`, they may end before the recording
    does, and some may be placeholders. A section keeps its index while others are analyzed.
    """

    recording: Recording
    settings: Settings
    sections: tuple[Section, ...]
    groupings: tuple[Grouping, ...]
    talker_clusters: TalkerClusters
    # (2, dimensions): each talker's mean learned features, which keep the talkers consistent
    # across sections. None for a single section, or without streams.
    anchors: Floats | None = None
    talker_names: tuple[str, str] = ("Talker 1", "Talker 2")
    tiers: tuple[Tier, ...] = ()
    sources: tuple[Floats, Floats] | None = None  # the clean sources at 16 kHz, if known
    has_ideal_streams: bool = False  # whether the streams were derived from `sources`
    are_clusters_outdated: bool = False  # whether streams were edited after the last clustering
    shortest_pause_seconds: float = DEFAULT_SHORTEST_PAUSE_SECONDS  # that ends a talker's turn
    # With GFCC as features, they replace `talker_clusters` and `anchors` in the grouping.
    # None until they are needed.
    gfcc_clusters: GfccClusters | None = None

    def __post_init__(self) -> None:
        freeze_arrays(self.anchors, *self.sources or ())

    @property
    def analyzed_frame_count(self) -> int:
        """The number of frames that `sections` covers, including any placeholders."""
        return self.sections[-1].stop if self.sections else 0

    @cached_property
    def analyzed_section_count(self) -> int:
        """The number of `sections` that are not placeholders."""
        return sum(not section.is_placeholder for section in self.sections)

    @cached_property
    def is_complete(self) -> bool:
        """Whether every frame of the recording is analyzed."""
        has_gaps = self.analyzed_section_count < len(self.sections)
        return self.analyzed_frame_count == self.recording.frame_count and not has_gaps

    @property
    def pending_section_indices(self) -> list[int]:
        """The sections that have not been searched since their streams or the settings changed."""
        return [
            index
            for index, grouping in enumerate(self.groupings)
            if grouping.settings is not self.settings and grouping.settings != self.settings
        ]

    @property
    def is_single_talker(self) -> bool:
        """Whether there is one talker, by `settings.talkers` or else by the clustering."""
        if self.settings.talkers == TalkerMode.AUTO:
            return self.talker_clusters.is_single_talker
        return self.settings.talkers == TalkerMode.ONE

    @property
    def uses_confidence_weighting(self) -> bool:
        """Whether the refined stage divides low-confidence streams between both talkers.

        A single talker's centroids are two halves of one voice, so they give no confidence.
        """
        is_learned = self.settings.features == FeatureKind.LEARNED
        return self.is_complete and is_learned and not self.is_single_talker

    @cached_property
    def talker_count(self) -> int:
        """The number of talkers that have an active stream or an override: 0, 1 or 2."""
        talkers: set[int] = set()
        for section, grouping in zip(self.sections, self.groupings, strict=True):
            talkers.update(
                grouping.talker_indices[section.is_active].tolist(), section.overridden_talkers
            )
            if len(talkers) == 2:
                break
        return len(talkers)

    @cached_property
    def has_non_speech(self) -> bool:
        """Whether the user marked any time as not speech, which neither output contains."""
        return any(
            section.range_states is not None and not section.is_speech.all()
            for section in self.sections
            if not section.is_placeholder
        )

    @property
    def talker_count_message(self) -> str:
        """`talker_count` as a status message."""
        return ("Found no speech", "Found one talker", "Found two talkers")[self.talker_count]

    @property
    def third_talker_note(self) -> str:
        """A note for the user if the clustering found a third talker, or else empty."""
        frame_count = self.talker_clusters.other_talker_frame_count
        if self.talker_count < 2 or frame_count < _MIN_THIRD_VOICE_FRAMES:
            return ""
        return (
            "Found a third voice. The two that speak most are separated, and the rest is shared "
            "between their outputs."
        )

    @property
    def best_fitness(self) -> list[float]:
        """Each generation's best J, averaged over sections. Shorter searches repeat their last."""
        curves = [grouping.best_fitness for grouping in self.groupings if grouping.best_fitness]
        generation_count = max(map(len, curves), default=0)
        padded_curves = [curve + curve[-1:] * (generation_count - len(curve)) for curve in curves]
        return list(map(float, np.mean(padded_curves, axis=0))) if curves else []

    def get_section_index(self, frame: float) -> int:
        """Return the index of the section that contains `frame`, or else of the nearest one."""
        return max(bisect_right(self.sections, frame, key=lambda section: section.start) - 1, 0)

    def get_section_indices(self, start: float, stop: float) -> range:
        """Return the indices of the sections that intersect the frames [`start`, `stop`)."""
        if max(start, 0) >= min(stop, self.analyzed_frame_count):
            return range(0)
        return range(self.get_section_index(start), self.get_section_index(stop - 1e-6) + 1)
