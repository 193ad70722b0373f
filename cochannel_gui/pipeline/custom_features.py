"""Sequential grouping with features that the caller supplies, of any dimension."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Grouping, Separation
from cochannel_gui.grouping.gfcc_clusters import cluster_gfcc
from cochannel_gui.grouping.objective import Objective, build_objective
from cochannel_gui.grouping.search import SearchProblem, run_genetic_search
from cochannel_gui.pipeline.linking import compute_reference_talkers
from cochannel_gui.pipeline.sequential_grouping import ANCHOR_WEIGHT_FRAMES, build_grouping
from cochannel_gui.settings import Settings
from cochannel_gui.utils.arrays import Floats, Ints, split_range

_SCATTER_BLOCK_STREAMS = 100


@dataclass(frozen=True, eq=False)
class CustomFeatures:
    """All that the search needs of the caller's features, by section. It suits any settings."""

    objectives: tuple[Objective | None, ...]  # None for a section without an active stream
    nearest_talkers: tuple[Ints, ...]  # (streams,): by the clusters of the whole recording

    def build_search_problem(self, separation: Separation, index: int) -> SearchProblem | None:
        """Build the search problem of section `index`, or return None without an active stream."""
        section, objective = separation.sections[index], self.objectives[index]
        if objective is None:
            return None
        if separation.is_single_talker:
            reference_talkers = compute_reference_talkers(separation, section)
        else:
            nearest_talkers = self.nearest_talkers[index]
            reference_talkers = np.where(section.is_locked, section.lock_states, nearest_talkers)
        return SearchProblem(
            replace(objective, settings=separation.settings),
            reference_talkers,
            section.is_unlocked & (not separation.is_single_talker),
        )

    def search_sections(self, separation: Separation) -> Separation:
        """Return `separation` with a new grouping for every section."""
        groupings = []
        for index, old in enumerate(separation.groupings):
            if problem := self.build_search_problem(separation, index):
                groupings.append(build_grouping(run_genetic_search(problem), separation.settings))
            else:
                groupings.append(Grouping(old.talker_indices, settings=separation.settings))
        return replace(separation, groupings=tuple(groupings))


def _project_onto_span(arrays: Sequence[Floats]) -> Sequence[Floats]:
    """Reduce `arrays` (rows, dimensions) to at most as many dimensions as they have rows in all.

    All inner products are preserved, and so is J.
    """
    if sum(map(len, arrays)) >= arrays[0].shape[1]:
        return arrays
    coordinates = np.linalg.qr(np.vstack(arrays, dtype=float).T, mode="r").T
    return np.split(coordinates, np.cumsum(list(map(len, arrays)))[:-1])


@dataclass(frozen=True, eq=False)
class _Normalization:
    """Centers features and scales them to about 1, since the whitening has an absolute floor."""

    offset: Floats  # (dimensions,)
    scale: float

    def apply(self, rows: Floats) -> Floats:
        """Return float64 `rows` (rows, dimensions), normalized."""
        return np.asarray((rows - self.offset) / self.scale)


def _fit_normalization(features: Sequence[Floats], frame_counts: Ints) -> _Normalization:
    # Relative to one row, constant features are exactly 0 and leave no rounding error to scale up.
    origin = features[0][0].astype(float)
    means = [(rows - origin).mean(axis=0) for rows in features]
    scale = max(abs(rows - origin).max() for rows in features)
    return _Normalization(origin + np.average(means, axis=0, weights=frame_counts), scale or 1.0)


def _compute_scatter(
    features: Sequence[Floats], frame_counts: Ints, normalization: _Normalization, shrinkage: float
) -> Floats:
    """Return S_T (dimensions, dimensions) of the whole recording, after shrinkage."""
    identity = np.eye(features[0].shape[1])
    scatter, trace = np.zeros_like(identity), 0.0
    for start, stop in split_range(0, len(features), _SCATTER_BLOCK_STREAMS):
        row_counts = np.array(list(map(len, features[start:stop])))
        weights = np.repeat(frame_counts[start:stop] / row_counts, row_counts)
        rows = normalization.apply(np.vstack(features[start:stop])) * np.sqrt(weights)[:, None]
        trace += float(np.vdot(rows, rows))
        if shrinkage < 1:
            scatter += rows.T @ rows
    return (1 - shrinkage) * scatter + shrinkage * trace * identity


def _build_section_objective(
    section: Section, features: Sequence[Floats], anchors: Floats | None, shrinkage: float
) -> Objective:
    """`features` has an entry for each active stream. A single row stands for all its frames."""
    if anchors is None:
        features = _project_onto_span(features)
    else:
        anchors, *features = _project_onto_span([anchors, *features])
    active_features, dimension_count = iter(features), features[0].shape[1]
    frame_features = [
        np.broadcast_to(next(active_features), (len(stream.pitch), dimension_count))
        if stream.is_active
        else np.zeros((0, dimension_count))
        for stream in section.streams
    ]
    return build_objective(
        frame_features, section.stream_starts, Settings(), shrinkage, anchors, ANCHOR_WEIGHT_FRAMES
    )


def join_active_streams(separation: Separation, section_values: Iterable[Ints]) -> Ints:
    """Join the sections' arrays (streams,), without the entries of discarded streams."""
    pairs = zip(section_values, separation.sections, strict=True)
    return np.hstack([values[section.is_active] for values, section in pairs])


def build_custom_features(
    separation: Separation, features: Sequence[Floats], shrinkage: float
) -> CustomFeatures:
    """Cluster the recording by `features`, and anchor each section's objective to the clusters.

    `features` holds finite (frames, dimensions) or (1, dimensions) for each active stream.
    `shrinkage` is as in `build_objective`. The talkers keep their order in `separation`.
    """
    sections = separation.sections
    nearest_talkers = [np.zeros(len(section.streams), np.int8) for section in sections]
    if not features:
        return CustomFeatures((None,) * len(sections), tuple(nearest_talkers))
    features = _project_onto_span(features)
    frame_counts = join_active_streams(separation, [section.stream_lengths for section in sections])
    normalization = _fit_normalization(features, frame_counts)
    means = np.array([normalization.apply(rows).mean(axis=0) for rows in features])
    # The means are centered, so their second moment is their scatter.
    clusters = cluster_gfcc(
        means,
        frame_counts.astype(float),
        _compute_scatter(features, frame_counts, normalization, shrinkage),
        join_active_streams(separation, [section.lock_states for section in sections]),
        join_active_streams(separation, [g.talker_indices for g in separation.groupings]),
    )
    anchors = clusters.centroids if len(sections) > 1 else None
    active_talkers = clusters.find_nearest_talkers(means)
    objectives, streams = [], slice(0, 0)
    for section, talker_indices in zip(sections, nearest_talkers, strict=True):
        streams = slice(streams.stop, streams.stop + int(section.is_active.sum()))
        talker_indices[section.is_active] = active_talkers[streams]
        rows = list(map(normalization.apply, features[streams]))
        objectives.append(
            _build_section_objective(section, rows, anchors, shrinkage) if rows else None
        )
    return CustomFeatures(tuple(objectives), tuple(nearest_talkers))
