"""Sequential grouping: assigns each section's streams to talkers by a genetic search."""

from collections.abc import Iterable

import numpy as np

from cochannel_gui.core.external_separation import ExternalSeparation
from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Grouping, Separation
from cochannel_gui.grouping.objective import Objective, build_objective
from cochannel_gui.grouping.search import Generation, SearchProblem, run_genetic_search
from cochannel_gui.grouping.talkers import TalkerClusters
from cochannel_gui.pipeline.linking import (
    add_gfcc_clusters,
    compute_reference_talkers,
    get_anchors,
    replace_groupings,
    update_talker_clusters,
)
from cochannel_gui.settings import FeatureKind, Settings
from cochannel_gui.utils.arrays import Floats
from cochannel_gui.utils.cancellation import CancelCheck, never_cancel

_SCATTER_SHRINKAGE = {FeatureKind.LEARNED: 1.0, FeatureKind.GFCC: 0.0}
ANCHOR_WEIGHT_FRAMES = 200.0


def compute_stream_features(
    section: Section, kind: FeatureKind, clusters: TalkerClusters
) -> list[Floats]:
    """Return the features (frames, dimensions) of each stream, adapted to the recording as in J."""
    stream_features = section.compute_features(kind)
    if kind != FeatureKind.LEARNED or clusters.discriminants is None:
        return stream_features
    shifts = section.compute_adapted_means(clusters) - section.mean_embeddings
    return list(map(np.add, stream_features, shifts, strict=True))


def build_section_objective(
    section: Section,
    settings: Settings,
    clusters: TalkerClusters,
    anchor_means: Floats | None = None,
) -> Objective:
    """Build J for `section`, in which discarded streams have no frames.

    `anchor_means` (2, dimensions) are the talkers' mean features over the whole recording.
    """
    stream_features = compute_stream_features(section, settings.features, clusters)
    active_features = [
        features if is_active else features[:0]
        for features, is_active in zip(stream_features, section.is_active, strict=True)
    ]
    shrinkage = _SCATTER_SHRINKAGE[settings.features]
    return build_objective(
        active_features,
        section.stream_starts,
        settings,
        shrinkage,
        anchor_means,
        ANCHOR_WEIGHT_FRAMES,
    )


def build_search_problem(separation: Separation, section_index: int) -> SearchProblem | None:
    """Build a section's search problem, or return None if it has no active stream.

    The result is also None before the first section is analyzed, and for another system's outputs.
    """
    if not separation.sections or isinstance(separation, ExternalSeparation):
        return None
    section = separation.sections[section_index]
    if not section.is_active.any():
        return None
    anchor_means = get_anchors(separation)
    if anchor_means is not None and section.is_swapped:
        anchor_means = anchor_means[::-1]
    # Maximizing O always finds two groups, so a single talker's streams are not searched.
    is_movable = section.is_unlocked & (not separation.is_single_talker)
    objective = build_section_objective(
        section, separation.settings, separation.talker_clusters, anchor_means
    )
    return SearchProblem(objective, compute_reference_talkers(separation, section), is_movable)


def build_grouping(
    generations: Iterable[Generation], settings: Settings, generation_count: int | None = None
) -> Grouping:
    """Return the best grouping after `generation_count` generations, by default after all."""
    generations = tuple(generations)
    completed = generations[:generation_count]
    return Grouping(
        completed[-1].best_talker_indices,
        best_fitness=tuple(float(generation.fitness[0]) for generation in completed),
        mean_fitness=tuple(float(generation.fitness.mean()) for generation in completed),
        settings=settings,
        generations=generations,
    )


def search_section(
    separation: Separation, section_index: int, check_cancelled: CancelCheck = never_cancel
) -> Grouping:
    """Run the genetic search on one section, and return its best grouping."""
    problem = build_search_problem(add_gfcc_clusters(separation), section_index)
    if problem is None:
        talker_indices = separation.groupings[section_index].talker_indices
        return Grouping(talker_indices, settings=separation.settings)
    return build_grouping(run_genetic_search(problem, check_cancelled), separation.settings)


def search_pending_sections(
    separation: Separation, check_cancelled: CancelCheck = never_cancel
) -> Separation:
    """Update the talker clusters if they are outdated, then search every pending section."""
    separation = update_talker_clusters(separation)
    groupings = {
        index: search_section(separation, index, check_cancelled)
        for index in separation.pending_section_indices
    }
    return replace_groupings(separation, groupings)
