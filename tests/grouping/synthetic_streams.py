"""Seeded synthetic streams for the tests of grouping."""

import numpy as np
from hypothesis import strategies as st

from cochannel_gui.grouping.clustering import StreamFeatures
from cochannel_gui.utils.arrays import normalize_rows

SEEDS = st.integers(0, 2**32 - 1)
FRAMES_PER_STREAM = 20


def generate_streams(seed, stream_count, dimension_count=5):
    """Return each stream's features (frames, dimensions), start frame and talker index."""
    rng = np.random.default_rng(seed)
    features = [
        rng.normal(rng.normal(size=dimension_count), 1, (rng.integers(4, 30), dimension_count))
        for _ in range(stream_count)
    ]
    talker_indices = rng.permutation(np.arange(stream_count) % 2)
    return features, rng.integers(0, 12 * stream_count, stream_count), talker_indices


def generate_clusters(seed, stream_counts, similarity=0.2):
    """Return non-overlapping `StreamFeatures`, and each stream's true cluster index.

    `stream_counts` holds the size of each cluster. Any two centroids have the cosine `similarity`.
    """
    cluster_indices = np.repeat(np.arange(len(stream_counts)), stream_counts)
    centroids = np.eye(48)[1:] * (1 - similarity) ** 0.5 + np.eye(48)[0] * similarity**0.5
    noise = np.random.default_rng(seed).normal(0, 0.06, (len(cluster_indices), 48))
    means = normalize_rows(centroids[cluster_indices] + noise).astype(np.float32)
    weights = np.full(len(cluster_indices), float(FRAMES_PER_STREAM))
    return StreamFeatures(means, weights, np.zeros((3, 0), int)), cluster_indices
