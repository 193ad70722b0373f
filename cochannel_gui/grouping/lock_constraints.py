"""Moves the two talkers' centroids to agree with the streams that the user locked."""

import numpy as np

from cochannel_gui.grouping.clustering import StreamFeatures, compute_centroids, find_fine_clusters
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.utils.arrays import Bools, Floats, Ints, normalize_rows

EDIT_WEIGHT = 10  # of a locked or discarded stream, relative to an unlocked one
# Of the total weight, after boosting, so that one wrong lock cannot dominate a short recording.
_MAX_LOCKED_WEIGHT_FRACTION = 0.15
_KMEANS_ITERATIONS = 5


def find_locks(lock_states: Ints) -> Bools:
    """Return (streams,): whether each is locked to a talker."""
    return np.isin(lock_states, (LockState.FIRST_TALKER, LockState.SECOND_TALKER))


def boost_locks(weights: Floats, lock_states: Ints) -> Floats:
    """Return `weights` (streams,), with those of the locked streams raised."""
    is_locked = find_locks(lock_states)
    max_locked_weight = _MAX_LOCKED_WEIGHT_FRACTION * weights.sum()
    boost = np.clip(max_locked_weight / max(weights @ is_locked, 1e-9), 1, EDIT_WEIGHT)
    return np.asarray(weights * np.where(is_locked, boost, 1))


def _choose_partition(features: StreamFeatures, lock_states: Ints, centroids: Floats) -> Floats:
    """Return `centroids`, or those of another division of the fine clusters that fits better.

    The fit is the summed similarity, less the weight of contradicted locks. That recovers from a
    split of one talker in two, which k-means cannot leave. Most streams must keep their talker.
    """
    means, weights, _ = features
    nearest_talkers, is_locked = (means @ centroids.T).argmax(axis=1), find_locks(lock_states)
    if not (is_locked & (nearest_talkers != lock_states)).any():
        return centroids
    cluster_indices = find_fine_clusters(features)
    is_member = cluster_indices == np.unique(cluster_indices)[:, None]
    sums = is_member * weights @ means
    is_second = np.arange(1, 2 ** len(sums) - 1)[:, None] >> np.arange(len(sums)) & 1
    partitions = normalize_rows(np.stack([1 - is_second, is_second], axis=1) @ sums)
    candidates = np.concatenate([centroids[None], partitions], dtype=np.float32)
    first, second = candidates.transpose(1, 0, 2) @ means.T  # (candidates, streams)
    talkers = second > first
    scores = (np.maximum(first, second) - (is_locked & (talkers != lock_states))) @ weights
    scores[(talkers == nearest_talkers) @ weights < 0.5 * weights.sum()] = -np.inf
    return np.asarray(candidates[scores.argmax()])


def refine_with_locks(features: StreamFeatures, lock_states: Ints, centroids: Floats) -> Floats:
    """Run 2-means from `centroids`. Locked streams keep their talker and have a higher weight."""
    is_locked = find_locks(lock_states)
    if not features.weights @ is_locked:
        return centroids
    centroids = _choose_partition(features, lock_states, centroids)
    boosted_features = features._replace(weights=boost_locks(features.weights, lock_states))
    for _ in range(_KMEANS_ITERATIONS):
        nearest_talkers = (features.means @ centroids.T).argmax(axis=1)
        talker_indices = np.where(is_locked, lock_states, nearest_talkers)
        new_centroids = compute_centroids(boosted_features, talker_indices, 2)
        centroids = normalize_rows(new_centroids + 1e-6 * centroids)
    return centroids
