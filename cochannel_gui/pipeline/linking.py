"""Links sections into one separation, so that each talker keeps one output throughout."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT
from cochannel_gui.core.recording import Recording
from cochannel_gui.core.section import Section, create_blank_section
from cochannel_gui.core.separation import Grouping, Separation
from cochannel_gui.grouping.adaptation import fit_discriminants
from cochannel_gui.grouping.clustering import StreamFeatures
from cochannel_gui.grouping.gfcc_clusters import GfccClusters, cluster_gfcc
from cochannel_gui.grouping.lock_constraints import boost_locks, find_locks
from cochannel_gui.grouping.talkers import TalkerClusters, cluster_talkers
from cochannel_gui.settings import FeatureKind, Settings
from cochannel_gui.tandem.embeddings import VOICE_MODEL_VERSION
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.utils.arrays import Floats, Ints

_MIN_MOVED_FRACTION = 0.005


def _adapt_clusters(
    clusters: TalkerClusters,
    sections: Sequence[Section],
    features: StreamFeatures,
    lock_states: Ints,
) -> TalkerClusters:
    is_locked = find_locks(lock_states)
    is_member = clusters.match_streams(features.means) & (lock_states != LockState.DISCARDED)
    discriminants = fit_discriminants(
        np.vstack([section.mean_cepstra for section in sections]),
        np.hstack([section.stream_folds for section in sections]),
        boost_locks(features.weights, lock_states) * (is_member | is_locked),
        np.where(is_locked, np.copysign(np.inf, lock_states - 0.5), features.means @ clusters.axis),
    )
    return replace(clusters, discriminants=discriminants)


def _pad_sections(sections: Sequence[Section]) -> Sequence[Section]:
    """Return `sections`, or one blank section if there is none, so that arrays can be stacked."""
    return sections or [create_blank_section(0, np.zeros((1, CHANNEL_COUNT), np.uint8))]


def _stack_lock_states(sections: Sequence[Section]) -> Ints:
    """Clusters are in the talker order from before any swap, so these locks are too."""
    return np.hstack([s.lock_states ^ (s.is_swapped & s.is_locked) for s in sections])


def cluster_section_streams(
    sections: Sequence[Section],
    previous_clusters: TalkerClusters | None = None,
    *,
    is_adapted: bool = True,
) -> TalkerClusters:
    """Cluster the streams of all `sections`, keeping the talker order of `previous_clusters`."""
    sections = _pad_sections(sections)
    stream_offsets = np.cumsum([0, *(len(section.streams) for section in sections)])
    overlaps = [
        section.overlaps + offset * np.c_[[1, 1, 0]]
        for section, offset in zip(sections, stream_offsets[:-1], strict=True)
    ]
    features = StreamFeatures(
        np.vstack([section.mean_embeddings for section in sections]),
        np.hstack([section.embedding_weights for section in sections]),
        np.hstack(overlaps),
    )
    lock_states = _stack_lock_states(sections)
    clusters = cluster_talkers(features, lock_states, previous_clusters)
    if len(sections) < 2 or clusters.is_single_talker or not is_adapted:
        return clusters
    return _adapt_clusters(clusters, sections, features, lock_states)


def _cluster_section_gfcc(separation: Separation) -> GfccClusters:
    """Cluster the streams by GFCC, keeping the talker order of the groupings if there are any."""
    sections = _pad_sections(separation.sections)
    talkers = [
        g.talker_indices ^ s.is_swapped
        for g, s in zip(separation.groupings, sections, strict=False)
    ]
    return cluster_gfcc(
        np.vstack([section.mean_gfcc for section in sections]),
        np.hstack([section.stream_lengths * section.is_active for section in sections]),
        np.sum([section.gfcc_second_moment for section in sections], axis=0),
        _stack_lock_states(sections),
        np.hstack(talkers) if talkers else None,
    )


def add_gfcc_clusters(separation: Separation) -> Separation:
    """Return `separation` with `gfcc_clusters` if its features are GFCC.

    This reads the whole recording. Every search calls it, so that only pending sections lack them.
    """
    if separation.settings.features != FeatureKind.GFCC or separation.gfcc_clusters:
        return separation
    return replace(separation, gfcc_clusters=_cluster_section_gfcc(separation))


def get_anchors(separation: Separation) -> Floats | None:
    """Return both talkers' mean features (2, dimensions), or None for a single section."""
    if separation.settings.features == FeatureKind.LEARNED:
        return separation.anchors
    clusters = separation.gfcc_clusters
    return clusters.centroids if clusters and len(separation.sections) > 1 else None


def compute_reference_talkers(separation: Separation, section: Section) -> Ints:
    """Return int8 (streams,): each stream's locked talker, or else that of the nearest centroid."""
    if separation.settings.features == FeatureKind.GFCC and separation.gfcc_clusters:
        nearest_talkers = separation.gfcc_clusters.find_nearest_talkers(section.mean_gfcc)
    else:
        clusters = separation.talker_clusters
        nearest_talkers = clusters.find_nearest_talkers(section.compute_adapted_means(clusters))
    talker_indices = (nearest_talkers * (not separation.is_single_talker)) ^ section.is_swapped
    return np.where(section.is_locked, section.lock_states, talker_indices).astype(np.int8)


def compute_anchors(sections: Sequence[Section], clusters: TalkerClusters) -> Floats | None:
    """Return the value of `Separation.anchors`."""
    voiced_sections = [section for section in sections if section.streams]
    if len(sections) < 2 or not voiced_sections:
        return None
    embeddings = np.concatenate([s.compute_adapted_means(clusters) for s in voiced_sections])
    frame_counts = np.concatenate(
        [section.stream_lengths * section.is_active for section in voiced_sections]
    )
    talker_indices = clusters.find_nearest_talkers(embeddings)
    memberships = np.stack([1 - talker_indices, talker_indices])
    weights = memberships * frame_counts * clusters.match_streams(embeddings) + 1e-6
    weights /= weights.sum(axis=1, keepdims=True)
    return np.asarray(weights @ embeddings)


def _group_by_nearest_talker(separation: Separation) -> Separation:
    groupings = tuple(
        Grouping(compute_reference_talkers(separation, section)) for section in separation.sections
    )
    return replace(separation, groupings=groupings)


def build_separation(
    recording: Recording, sections: Iterable[Section], settings: Settings
) -> Separation:
    """Cluster the streams, and assign each to its nearest talker. All sections are pending."""
    sections = tuple(sections)
    clusters = cluster_section_streams(sections)
    anchors = compute_anchors(sections, clusters)
    separation = Separation(recording, settings, sections, (), clusters, anchors)
    return _group_by_nearest_talker(add_gfcc_clusters(separation))


def _build_changed_groupings(old: Separation, new: Separation) -> dict[int, Grouping]:
    """Return a pending grouping for each section that the clusters of `new` group differently.

    The result is empty if they move under _MIN_MOVED_FRACTION of the speech.
    """
    changes, moved_weight, total_weight = {}, 0.0, 0.0
    is_count_changed = new.is_single_talker != old.is_single_talker
    for index, section in enumerate(old.sections):
        new_talkers = compute_reference_talkers(new, section)
        is_moved = (new_talkers != compute_reference_talkers(old, section)) & section.is_unlocked
        total_weight += float(section.embedding_weights.sum())
        if is_moved.any() or is_count_changed:
            moved_weight += float(section.embedding_weights @ is_moved)
            old_talkers = old.groupings[index].talker_indices
            changes[index] = Grouping(np.where(section.is_unlocked, new_talkers, old_talkers))
    return changes if is_count_changed or moved_weight >= _MIN_MOVED_FRACTION * total_weight else {}


def _recompute_clusters(separation: Separation) -> Separation:
    """Embeddings of an earlier model keep their clusters, since no new stream can match them."""
    clusters = separation.talker_clusters
    if clusters.model_version == VOICE_MODEL_VERSION:
        # A project that was saved without adaptation keeps the grouping that its user has checked.
        is_adapted = clusters.is_single_talker or clusters.discriminants is not None
        clusters = cluster_section_streams(separation.sections, clusters, is_adapted=is_adapted)
    return add_gfcc_clusters(replace(separation, talker_clusters=clusters, gfcc_clusters=None))


def _update_anchors(separation: Separation) -> Separation:
    return replace(
        separation, anchors=compute_anchors(separation.sections, separation.talker_clusters)
    )


def add_analyzed_section(
    separation: Separation, section: Section, placeholders: Sequence[Section]
) -> Separation:
    """Return a partial `separation` with `section`, grouped by the present clusters.

    `placeholders` has an entry for each section index of the recording, and fills any new gap.
    """
    index = bisect_left(placeholders, section.start, key=lambda entry: entry.start)
    padding = placeholders[len(separation.sections) : index + 1]
    sections = [*separation.sections, *padding]
    groupings = [*separation.groupings, *[Grouping(np.zeros(0, np.int8))] * len(padding)]
    sections[index] = section
    groupings[index] = Grouping(compute_reference_talkers(separation, section))
    return replace(separation, sections=tuple(sections), groupings=tuple(groupings))


def relink_sections(separation: Separation) -> Separation:
    """Cluster the streams of a running analysis again. All sections are pending.

    The complete result is that of `build_separation`, whose first talker speaks first. Until then
    the talkers keep their order, once there are two sections with streams.
    """
    sections = separation.sections
    if separation.is_complete or sum(bool(section.streams) for section in sections) < 2:
        return build_separation(separation.recording, sections, separation.settings)
    clusters = cluster_section_streams(sections, separation.talker_clusters)
    separation = replace(separation, talker_clusters=clusters, gfcc_clusters=None)
    return _group_by_nearest_talker(_update_anchors(add_gfcc_clusters(separation)))


def update_talker_clusters(separation: Separation) -> Separation:
    """Recompute outdated clusters, and make pending the sections whose grouping this changes.

    If hardly any speech changes talker, the clusters that the grouping uses are retained, so that
    an edit leaves the output of all other sections unchanged.
    """
    old = add_gfcc_clusters(separation)
    if not old.are_clusters_outdated:
        return old
    new = _recompute_clusters(replace(old, are_clusters_outdated=False))
    if changes := _build_changed_groupings(old, new):
        # New anchors change J in every section, so the recorded generations no longer describe it.
        groupings = tuple(replace(grouping, generations=()) for grouping in old.groupings)
        return replace_groupings(replace(_update_anchors(new), groupings=groupings), changes)
    if new.gfcc_clusters:
        return replace(_update_anchors(new), gfcc_clusters=old.gfcc_clusters)
    clusters, frame_count = old.talker_clusters, new.talker_clusters.other_talker_frame_count
    if frame_count != clusters.other_talker_frame_count:
        clusters = replace(clusters, other_talker_frame_count=frame_count)
    return replace(new, talker_clusters=clusters)


def replace_analysis(separation: Separation, analysis: Separation) -> Separation:
    """Return `separation` with the sections, groupings, clusters and anchors of `analysis`."""
    return replace(
        separation,
        sections=analysis.sections,
        groupings=analysis.groupings,
        talker_clusters=analysis.talker_clusters,
        anchors=analysis.anchors,
        gfcc_clusters=analysis.gfcc_clusters,
        has_ideal_streams=analysis.has_ideal_streams,
        are_clusters_outdated=analysis.are_clusters_outdated,
    )


def replace_groupings(separation: Separation, changes: dict[int, Grouping]) -> Separation:
    """Return `separation` with the groupings in `changes`, which is keyed by section index."""
    groupings = (changes.get(index, old) for index, old in enumerate(separation.groupings))
    return replace(separation, groupings=tuple(groupings))


def _build_pending_grouping(separation: Separation, index: int, new_section: Section) -> Grouping:
    """Group `new_section` by its locks, then by the old grouping, then by the nearest centroid."""
    old_ids = [stream.stream_id for stream in separation.sections[index].streams]
    old_talkers = dict(zip(old_ids, separation.groupings[index].talker_indices, strict=True))
    talker_indices = compute_reference_talkers(separation, new_section)
    for stream_index, stream in enumerate(new_section.streams):
        if not stream.lock_state.is_locked and stream.stream_id in old_talkers:
            talker_indices[stream_index] = old_talkers[stream.stream_id]
    return Grouping(talker_indices)


def replace_sections(separation: Separation, changes: dict[int, Section]) -> Separation:
    """Return `separation` with the sections in `changes`, which is keyed by section index.

    A section whose streams changed becomes pending. Until it is searched, its locked streams have
    the talker of their lock, and its other streams keep their talker.
    """
    sections = list(separation.sections)
    groupings = list(separation.groupings)
    are_clusters_outdated = separation.are_clusters_outdated
    for index, section in changes.items():
        sections[index] = section
        if section.streams is not separation.sections[index].streams:
            groupings[index] = _build_pending_grouping(separation, index, section)
            are_clusters_outdated = True
    return replace(
        separation,
        sections=tuple(sections),
        groupings=tuple(groupings),
        are_clusters_outdated=are_clusters_outdated,
    )
