"""The immutable state behind a `Result`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from cochannel_gui.api.lazy_section import create_lazy_section, lock_active_streams
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.turns import Turns
from cochannel_gui.grouping.objective import Objective, ObjectiveTerms
from cochannel_gui.pipeline.analysis import AnalysisLevel
from cochannel_gui.pipeline.custom_features import CustomFeatures, join_active_streams
from cochannel_gui.pipeline.sequential_grouping import (
    build_search_problem,
    compute_stream_features,
    search_pending_sections,
)
from cochannel_gui.pipeline.turns import ActivityCache, find_turns
from cochannel_gui.pipeline.waveforms import iter_talker_blocks
from cochannel_gui.settings import FeatureKind, Settings, Stage
from cochannel_gui.utils.arrays import Floats, Ints

CUSTOM_FEATURES_NAME = "custom"  # the value of `Result.settings["features"]`


def render_full_length(separation: Separation, stage: Stage) -> Floats:
    """Render both talkers (2, samples) block by block, which limits peak memory."""
    waveforms = np.empty((2, len(separation.recording.samples)), np.float32)
    offset = 0
    for block in iter_talker_blocks(separation, stage):
        waveforms[:, offset : offset + block.shape[1]] = block
        offset += block.shape[1]
    return waveforms


def _remove_generations(separation: Separation) -> Separation:
    """Only the window replays a search."""
    groupings = tuple(replace(grouping, generations=()) for grouping in separation.groupings)
    return replace(separation, groupings=groupings)


@dataclass(frozen=True, eq=False)
class ResultState:
    """A complete, searched separation of lazy sections, with the options that it does not store."""

    searched_separation: Separation  # has only the user's own locks
    stage: Stage
    round_count: int
    custom_features: CustomFeatures | None = None

    def __getstate__(self) -> dict[str, Any]:
        """Omit the cached properties."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def separation(self) -> Separation:
        """The separation that is rendered and saved.

        A project cannot store custom features, so their grouping is locked. Locks keep it through
        the window's searches, and exempt it from weighting by the learned features' confidence.
        """
        separation = self.searched_separation
        if self.custom_features is None or separation.is_single_talker:
            return separation
        talker_indices = (grouping.talker_indices for grouping in separation.groupings)
        sections = map(lock_active_streams, separation.sections, talker_indices, strict=True)
        return replace(separation, sections=tuple(sections))

    @property
    def active_talker_indices(self) -> Ints:
        """(streams,): the talker index of each entry of `Result.streams`."""
        separation = self.searched_separation
        return join_active_streams(separation, (g.talker_indices for g in separation.groupings))

    @property
    def active_stream_lengths(self) -> Ints:
        """(streams,): the frame count of each entry of `Result.streams`."""
        separation = self.searched_separation
        return join_active_streams(separation, (s.stream_lengths for s in separation.sections))

    def to_keywords(self) -> dict[str, Any]:
        """Return the value of `Result.settings`."""
        keywords = self.searched_separation.settings.to_keywords()
        if self.custom_features:
            keywords["features"] = CUSTOM_FEATURES_NAME
        return {**keywords, "stage": self.stage.value, "rounds": self.round_count}

    def regroup(
        self, settings: Settings, stage: Stage, custom_features: CustomFeatures | None
    ) -> ResultState:
        """Return the state after a search with `settings`, unless only `stage` differs."""
        if custom_features:
            settings = replace(settings, features=FeatureKind.LEARNED)
        separation = replace(self.searched_separation, settings=settings)
        if custom_features is not self.custom_features:
            groupings = tuple(replace(grouping, settings=None) for grouping in separation.groupings)
            separation = replace(separation, groupings=groupings)
        if custom_features is None:
            separation = search_pending_sections(separation)
        elif separation.pending_section_indices:
            separation = custom_features.search_sections(separation)
        return ResultState(
            _remove_generations(separation), stage, self.round_count, custom_features
        )

    @cached_property
    def _objectives(self) -> list[Objective | None]:
        separation, custom = self.searched_separation, self.custom_features
        build_problem = custom.build_search_problem if custom else build_search_problem
        problems = (build_problem(separation, index) for index in range(len(separation.sections)))
        return [problem.objective if problem else None for problem in problems]

    def compute_objective_terms(self, talker_indices: Ints) -> ObjectiveTerms:
        """Return terms (..., sections) for the active streams' `talker_indices` (..., streams).

        They are NaN for a section without an active stream.
        """
        sections, batch_shape = self.searched_separation.sections, talker_indices.shape[:-1]
        terms = np.full((len(ObjectiveTerms._fields), *batch_shape, len(sections)), np.nan)
        streams = slice(0, 0)
        for index, (section, objective) in enumerate(zip(sections, self._objectives, strict=True)):
            streams = slice(streams.stop, streams.stop + int(section.is_active.sum()))
            if objective:
                genes = np.zeros((*batch_shape, len(section.streams)), np.int8)
                genes[..., section.is_active] = talker_indices[..., streams]
                terms[..., index] = objective.compute_terms(genes)
        return ObjectiveTerms(*terms)

    @cached_property
    def _feature_cache(self) -> dict[tuple[int, FeatureKind], list[Floats]]:
        return {}

    def compute_features(self, section_index: int, kind: FeatureKind) -> list[Floats]:
        """Return the features of a section's streams. Those of the last call are cached."""
        if (features := self._feature_cache.get((section_index, kind))) is None:
            separation = self.searched_separation
            section, clusters = separation.sections[section_index], separation.talker_clusters
            features = compute_stream_features(section, kind, clusters)
            self._feature_cache.clear()
            self._feature_cache[section_index, kind] = features
        return features

    @cached_property
    def _activity_cache(self) -> ActivityCache:
        return {}

    def find_turns(self, shortest_pause_seconds: float | None = None) -> Turns:
        """Return the turns, by default with the separation's own shortest pause."""
        separation = self.separation
        if shortest_pause_seconds is not None:
            separation = replace(separation, shortest_pause_seconds=shortest_pause_seconds)
        return find_turns(separation, self._activity_cache)


def build_state(
    separation: Separation, level: AnalysisLevel, stage: Stage, round_count: int = 0
) -> ResultState:
    """Build the state of `separation`, which is complete, searched, and analyzed up to `level`."""
    recording = separation.recording
    sections = (create_lazy_section(recording, section, level) for section in separation.sections)
    separation = replace(_remove_generations(separation), sections=tuple(sections))
    return ResultState(separation, stage, round_count)
