"""Selects the two main talkers among a recording's clusters, using locks and discards."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cochannel_gui.grouping.clustering import (
    StreamFeatures,
    cluster_streams,
    compute_centroids,
    find_first_long_stream,
    refine_centroids,
)
from cochannel_gui.grouping.lock_constraints import EDIT_WEIGHT, refine_with_locks
from cochannel_gui.tandem.embeddings import EMBEDDING_SIZE, VOICE_MODEL_VERSION
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.utils.arrays import (
    Bools,
    Floats,
    Ints,
    cached_array,
    freeze_arrays,
    normalize_rows,
)

_CONFIDENCE_SLOPE = 11.0
_MIN_MEMBER_SIMILARITY = 0.4  # between a stream's mean embedding and its cluster's centroid
# Between the streams locked to the second talker and the rest, for one cluster to be split.
_MAX_LOCK_SPLIT_SIMILARITY = 0.8
# Cosines to the top-scoring cluster, over which the score of another cluster decreases to 0.
_DUPLICATE_SIMILARITY_RANGE = (0.4, 0.8)
_MAX_EXTRA_TALKER_SIMILARITY = 0.55  # between a third talker's cluster and either main cluster


@dataclass(frozen=True, eq=False)
class TalkerClusters:
    """The clusters of a recording's two main talkers. The first is the one that speaks first.

    In the methods, `means` (streams, dimensions) holds each stream's mean embedding.
    """

    centroids: Floats  # (2, dimensions), of unit length
    is_single_talker: bool = False  # whether both centroids belong to one talker
    other_talker_frame_count: int = 0  # of the streams of any further talker
    model_version: int = VOICE_MODEL_VERSION  # of the network that computed the embeddings
    discriminants: Floats | None = None  # from `fit_discriminants`, if the recording is adapted to

    def __post_init__(self) -> None:
        freeze_arrays(self.centroids, self.discriminants)

    @cached_array
    def axis(self) -> Floats:
        """The unit vector from the first centroid to the second."""
        return normalize_rows(self.centroids[1] - self.centroids[0])

    @cached_property
    def decision_key(self) -> bytes:
        """Equal for clusters that give every stream the same talker and confidence."""
        return b"".join(a.tobytes() for a in (self.centroids, self.discriminants) if a is not None)

    def adapt_embeddings(self, embeddings: Floats, slot: int) -> Floats:
        """Return new `embeddings` of a stream in `slot`, made comparable with the centroids.

        In a project of an earlier model each slot is one talker, whose centroid replaces them.
        """
        if self.model_version == VOICE_MODEL_VERSION:
            return embeddings
        return np.tile(self.centroids[slot].astype(np.float16), (len(embeddings), 1))

    def find_nearest_talkers(self, means: Floats) -> Ints:
        """Return int8 (streams,): the index of the more similar centroid."""
        return np.asarray(means @ (self.centroids[1] - self.centroids[0]) > 0, np.int8)

    def match_streams(self, means: Floats) -> Bools:
        """Return (streams,): whether the stream is similar enough to belong to either cluster."""
        return np.asarray((means @ self.centroids.T).max(axis=1) > _MIN_MEMBER_SIMILARITY)

    def compute_confidence(self, means: Floats) -> Floats:
        """Return (streams,): 0 on the decision boundary, approaching 1 far from it."""
        return np.asarray(np.tanh(_CONFIDENCE_SLOPE * abs(means @ self.axis)))


def _bisect_cluster(features: StreamFeatures) -> Floats:
    """Return two centroids from a split on the principal axis, for use with `TalkerMode.TWO`."""
    centered = features.means - np.average(features.means, axis=0, weights=features.weights)
    axis = np.linalg.eigh((centered.T * features.weights) @ centered)[1][:, -1]
    cluster_indices = (centered @ axis > 0).astype(int)
    return refine_centroids(features, compute_centroids(features, cluster_indices, 2))[0]


def _order_centroids(
    features: StreamFeatures, centroids: Floats, previous: TalkerClusters | None
) -> Floats:
    """Return both `centroids` as float32, in the order of `previous`, or else of first speech."""
    if previous is None:
        first_mean = features.means[find_first_long_stream(features.weights)]
        first_index = int(TalkerClusters(centroids).find_nearest_talkers(first_mean))
    elif previous.is_single_talker:
        first_index = int((centroids @ previous.centroids.sum(axis=0)).argmax())
    else:
        first_index = int((centroids @ (previous.centroids[0] - previous.centroids[1])).argmax())
    return np.asarray(centroids[[first_index, 1 - first_index]], np.float32)


def _split_single_cluster(
    features: StreamFeatures, lock_states: Ints, previous: TalkerClusters | None
) -> TalkerClusters:
    """Return one talker, unless the streams locked to the second talker differ from the rest."""
    talker_indices = (lock_states == LockState.SECOND_TALKER).astype(int)
    centroids = compute_centroids(features, talker_indices, 2)
    if centroids.any(axis=1).all() and centroids[0] @ centroids[1] < _MAX_LOCK_SPLIT_SIMILARITY:
        centroids = refine_with_locks(features, lock_states, centroids)
        return TalkerClusters(centroids.astype(np.float32))
    centroids = _order_centroids(features, _bisect_cluster(features), previous)
    return TalkerClusters(centroids, is_single_talker=True)


def _select_main_centroids(
    features: StreamFeatures,
    lock_states: Ints,
    centroids: Floats,
    cluster_indices: Ints,
    previous: TalkerClusters | None,
) -> Floats:
    """Return the two `centroids` with the highest score, which is a weighted frame count."""
    is_member = (features.means * centroids[cluster_indices]).sum(axis=1) > _MIN_MEMBER_SIMILARITY
    is_discarded = lock_states == LockState.DISCARDED
    edit_factors = np.where(is_discarded, -EDIT_WEIGHT * is_member, EDIT_WEIGHT)
    weights = features.weights * np.where(lock_states == LockState.UNLOCKED, 1, edit_factors)
    first_index = int(np.bincount(cluster_indices, weights, len(centroids)).argmax())
    # A stream that is locked to the first cluster's talker is no evidence for the other talker.
    first_weights = weights * (cluster_indices == first_index)
    locked_weights = [first_weights @ (lock_states == talker) for talker in (0, 1)]
    first_talker = int(np.argmax(locked_weights))
    if previous and not previous.is_single_talker and not any(locked_weights):
        first_talker = int(previous.find_nearest_talkers(centroids[first_index]))
    scores = np.bincount(cluster_indices, weights * (lock_states != first_talker), len(centroids))
    # A cluster that is similar to the first may be the same talker in another utterance.
    scores *= np.interp(centroids @ centroids[first_index], _DUPLICATE_SIMILARITY_RANGE, (1, 0))
    scores[first_index] = -np.inf
    return centroids[[first_index, int(scores.argmax())]]


def cluster_talkers(
    features: StreamFeatures, lock_states: Ints, previous: TalkerClusters | None = None
) -> TalkerClusters:
    """Return the two talkers with the most speech, in the order of `previous` if it is given.

    `lock_states` (streams,) holds `LockState` values. A locked stream raises its cluster's score
    and shifts its centroid. A discarded one lowers the score and is excluded from the centroid.
    """
    is_active = lock_states != LockState.DISCARDED
    overlaps = features.overlaps[:, is_active[features.overlaps[:2]].all(axis=0)]
    active_features = StreamFeatures(features.means, features.weights * is_active, overlaps)
    if not active_features.weights.any():
        centroids = normalize_rows(np.ones((2, EMBEDDING_SIZE), np.float32))
        return TalkerClusters(centroids, is_single_talker=True)
    centroids, cluster_indices = cluster_streams(active_features)
    if len(centroids) == 1:
        return _split_single_cluster(active_features, lock_states, previous)
    main_centroids = _select_main_centroids(
        features, lock_states, centroids, cluster_indices, previous
    )
    is_extra_cluster = (centroids @ main_centroids.T).max(axis=1) < _MAX_EXTRA_TALKER_SIMILARITY
    is_extra_stream = is_extra_cluster[cluster_indices] & (lock_states == LockState.UNLOCKED)
    main_features = active_features._replace(weights=active_features.weights * ~is_extra_stream)
    main_centroids, _ = refine_centroids(main_features, main_centroids)
    main_centroids = _order_centroids(main_features, main_centroids, previous)
    main_centroids = refine_with_locks(main_features, lock_states, main_centroids)
    return TalkerClusters(
        main_centroids.astype(np.float32),
        other_talker_frame_count=round(features.weights @ is_extra_stream),
    )
