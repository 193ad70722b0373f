"""Pools each stream's embeddings with those of its neighbors, where talkers take turns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cochannel_gui.tandem.streams import Stream
from cochannel_gui.utils.arrays import Floats, compute_signed_gaps, normalize_rows

_NEIGHBOR_WEIGHT = 0.3  # of an adjacent stream's frames, relative to a stream's own
_NEIGHBOR_DECAY_FRAMES = 50
_TURN_TAKING_DECAY_FRAMES = 100
_TURN_TAKING_EXPONENT = 6


def pool_embeddings(streams: Sequence[Stream], weights: Floats) -> list[Stream]:
    """Return `streams` with each embedding averaged with the means of non-overlapping neighbors.

    `weights` (streams,) is the reliability of each stream's embeddings. A neighbor's weight rises
    with its proximity in time and its cosine similarity, and falls with the overlap nearby.
    """
    starts, stops = np.array([(stream.start, stream.stop) for stream in streams]).T
    means = np.array([stream.embeddings.mean(axis=0, dtype=np.float32) for stream in streams])
    signed_gaps = compute_signed_gaps(starts, stops)
    overlaps = np.maximum(-signed_gaps, 0)
    gaps = np.maximum(signed_gaps, 0)
    # Each row of `overlaps` includes the stream's overlap with itself, hence 2 instead of 1.
    solo_fractions = np.maximum(2 - overlaps.sum(axis=1) / (stops - starts), 0)
    weights = weights + 1e-6
    context_weights = np.exp(-gaps / _TURN_TAKING_DECAY_FRAMES) * weights
    local_solo_fractions = context_weights @ solo_fractions / context_weights.sum(axis=1)
    turn_taking = local_solo_fractions**_TURN_TAKING_EXPONENT
    directions = normalize_rows(means)
    similarity = np.square((1 + directions @ directions.T) / 2)
    affinity = turn_taking[:, None] * similarity * np.exp(-gaps / _NEIGHBOR_DECAY_FRAMES)
    pool_weights = (_NEIGHBOR_WEIGHT * affinity * (overlaps == 0) + np.eye(len(streams))) * weights
    pool_weights /= pool_weights.sum(axis=1, keepdims=True)
    self_weights = pool_weights.diagonal()
    neighbor_sums = pool_weights @ means - self_weights[:, None] * means
    return [
        replace(stream, embeddings=(weight * stream.embeddings + neighbor_sum).astype(np.float16))
        for stream, weight, neighbor_sum in zip(streams, self_weights, neighbor_sums, strict=True)
    ]
