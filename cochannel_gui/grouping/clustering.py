"""Clusters streams by their embeddings and overlaps, and estimates the number of clusters."""

from typing import NamedTuple

import numpy as np

from cochannel_gui.utils.arrays import Floats, Ints, normalize_rows

_SEED_COUNT = 6
_SEED_CANDIDATE_COUNT = 32
_MAX_KMEANS_ITERATIONS = 10
# Two clusters are merged if their cosine exceeds a threshold, which is interpolated over the
# evidence for two talkers: the smaller cluster's frames, plus the weighted frames of overlap.
_EVIDENCE_FRAMES = (0, 20, 200)
_MERGE_THRESHOLDS = (-1, 0.2, 0.7)
_OVERLAP_WEIGHT = 15


class StreamFeatures(NamedTuple):
    """The streams of a whole recording, in order of time."""

    means: Floats  # (streams, dimensions): the mean embeddings
    weights: Floats  # (streams,): frame counts, reduced for low-energy streams
    overlaps: Ints  # (3, pairs): two stream indices and their overlap in frames


def find_first_long_stream(weights: Floats) -> int:
    """Return the index of the first stream with at least half of the median positive weight."""
    return int((weights >= 0.5 * np.median(weights[weights > 0])).argmax())


def compute_centroids(
    features: StreamFeatures, cluster_indices: Ints, cluster_count: int
) -> Floats:
    """Return unit vectors (cluster_count, dimensions), or zeros for an empty cluster."""
    is_member = cluster_indices == np.arange(cluster_count)[:, None]
    return normalize_rows((is_member * features.weights) @ features.means)


def refine_centroids(features: StreamFeatures, centroids: Floats) -> tuple[Floats, Ints]:
    """Run weighted spherical k-means. Return the centroids and each stream's cluster index."""
    cluster_indices = (features.means @ centroids.T).argmax(axis=1)
    for _ in range(_MAX_KMEANS_ITERATIONS):
        centroids = compute_centroids(features, cluster_indices, len(centroids))
        previous_indices = cluster_indices
        cluster_indices = (features.means @ centroids.T).argmax(axis=1)
        if (previous_indices == cluster_indices).all():
            break
    return centroids, cluster_indices


def _select_seeds(features: StreamFeatures) -> Floats:
    """Return the initial centroids (_SEED_COUNT, dimensions), of which the first is the mean.

    Each further seed is the stream that most increases the weighted similarity of all streams to
    their nearest seed, so that a talker with little speech also gets one.
    """
    means, weights, _ = features
    seeds = [normalize_rows(weights @ means)]
    similarity = means @ seeds[0]
    for _ in range(_SEED_COUNT - 1):
        residuals = weights * np.square(np.linalg.norm(means, axis=1) - similarity)
        candidates = normalize_rows(means[np.argsort(-residuals)[:_SEED_CANDIDATE_COUNT]])
        candidate_similarities = np.maximum(candidates @ means.T, similarity)
        best_index = int((candidate_similarities @ weights).argmax())
        seeds.append(candidates[best_index])
        similarity = candidate_similarities[best_index]
    return np.array(seeds)


def find_fine_clusters(features: StreamFeatures) -> Ints:
    """Return each stream's index among _SEED_COUNT clusters, before any are merged."""
    return refine_centroids(features, _select_seeds(features))[1]


def _compute_merge_scores(
    features: StreamFeatures, centroids: Floats, cluster_indices: Ints
) -> Floats:
    """Return (clusters, clusters): cosine minus merge threshold above the diagonal, else -inf."""
    cluster_count = len(centroids)
    sizes = np.bincount(cluster_indices, features.weights, cluster_count)
    first_streams, second_streams, frame_counts = features.overlaps
    overlaps = np.zeros((cluster_count, cluster_count))
    cluster_pairs = (cluster_indices[first_streams], cluster_indices[second_streams])
    np.add.at(overlaps, cluster_pairs, frame_counts)
    evidence = np.minimum(sizes[:, None], sizes) + _OVERLAP_WEIGHT * (overlaps + overlaps.T)
    scores = centroids @ centroids.T - np.interp(evidence, _EVIDENCE_FRAMES, _MERGE_THRESHOLDS)
    return np.where(np.tri(cluster_count, dtype=bool), -np.inf, scores)


def cluster_streams(features: StreamFeatures) -> tuple[Floats, Ints]:
    """Return the centroids (clusters, dimensions) and each stream's cluster index.

    Starts from _SEED_COUNT clusters, and merges the pair with the highest merge score until none
    is positive. At least one of `features.weights` must be positive.
    """
    centroids = _select_seeds(features)
    while True:
        centroids, cluster_indices = refine_centroids(features, centroids)
        scores = _compute_merge_scores(features, centroids, cluster_indices)
        if scores.max() <= 0:
            return centroids, cluster_indices
        target_index, source_index = np.unravel_index(scores.argmax(), scores.shape)
        cluster_indices = np.where(cluster_indices == source_index, target_index, cluster_indices)
        centroids = compute_centroids(features, cluster_indices, len(centroids))
        centroids = np.delete(centroids, source_index, axis=0)
