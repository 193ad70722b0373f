"""Divides a whole recording's streams between two talkers by GFCC, without any learned feature."""

from dataclasses import dataclass

import numpy as np

from cochannel_gui.grouping.clustering import find_first_long_stream
from cochannel_gui.grouping.lock_constraints import boost_locks, find_locks
from cochannel_gui.grouping.objective import compute_whitening_matrix, find_principal_axis
from cochannel_gui.utils.arrays import Bools, Floats, Ints, freeze_arrays

_KMEANS_ITERATIONS = 10


@dataclass(frozen=True, eq=False)
class GfccClusters:
    """Two talkers' mean GFCC, and the linear discriminant between them."""

    centroids: Floats  # (2, coefficients)
    axis: Floats  # (coefficients,): S_T⁻¹ times the second centroid less the first

    def __post_init__(self) -> None:
        freeze_arrays(self.centroids, self.axis)

    def find_nearest_talkers(self, means: Floats) -> Ints:
        """Return int8 (streams,): the nearer centroid by Mahalanobis distance."""
        return np.asarray((means - self.centroids.mean(axis=0)) @ self.axis > 0, np.int8)


def _fit_clusters(
    means: Floats, weights: Floats, whitening: Floats, is_second: Bools | Ints
) -> GfccClusters:
    memberships = np.stack([is_second == 0, is_second > 0]) * weights + 1e-9
    centroids = memberships @ means / memberships.sum(axis=1, keepdims=True)
    return GfccClusters(centroids, whitening @ ((centroids[1] - centroids[0]) @ whitening))


def cluster_gfcc(
    means: Floats,
    frame_counts: Floats,
    second_moment: Floats,
    lock_states: Ints,
    previous_talkers: Ints | None = None,
) -> GfccClusters:
    """Split the whitened streams on their principal axis, and refine that by 2-means.

    `means` (streams, coefficients) are the streams' mean GFCC, and `second_moment` is the sum of
    the outer products of all their frames. The talkers are in the order that agrees most with
    `previous_talkers` (streams,), or else in order of first speech.
    """
    if not frame_counts.any():
        return GfccClusters(np.zeros((2, len(second_moment))), np.zeros(len(second_moment)))
    mean = np.average(means, axis=0, weights=frame_counts)
    whitening = compute_whitening_matrix(second_moment - frame_counts.sum() * np.outer(mean, mean))
    whitened = (means - mean) @ whitening
    is_second = whitened @ find_principal_axis(whitened * np.sqrt(frame_counts)[:, None]) > 0
    weights, is_locked = boost_locks(frame_counts, lock_states), find_locks(lock_states)
    for _ in range(_KMEANS_ITERATIONS):
        if previous_talkers is None:
            is_second ^= is_second[find_first_long_stream(frame_counts)]
        else:
            is_second ^= weights @ (is_second != previous_talkers) > weights.sum() / 2
        talker_indices = np.where(is_locked, lock_states, is_second)
        clusters = _fit_clusters(means, weights, whitening, talker_indices)
        is_second = clusters.find_nearest_talkers(means) > 0
    return clusters
