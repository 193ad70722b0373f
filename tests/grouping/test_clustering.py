import numpy as np
import pytest

from cochannel_gui.grouping.clustering import (
    StreamFeatures,
    cluster_streams,
    compute_centroids,
    refine_centroids,
)
from tests.grouping.synthetic_streams import generate_clusters

NO_OVERLAPS = np.zeros((3, 0), int)


def create_two_clusters(similarity, frames_per_cluster):
    """Return streams 0 and 1 with one mean, and 2 and 3 with another at the cosine `similarity`."""
    means = np.repeat([[1, 0], [similarity, (1 - similarity**2) ** 0.5]], 2, axis=0)
    return StreamFeatures(means, np.full(4, frames_per_cluster / 2), NO_OVERLAPS)


def count_clusters(features):
    return len(cluster_streams(features)[0])


def assert_same_partition(actual_indices, expected_indices):
    np.testing.assert_array_equal(
        actual_indices[:, None] == actual_indices, expected_indices[:, None] == expected_indices
    )


def test_compute_centroids_returns_normalized_weighted_means():
    features = StreamFeatures(np.eye(3), np.array([3.0, 4.0, 9.0]), NO_OVERLAPS)
    centroids = compute_centroids(features, np.array([0, 0, 1]), 2)
    np.testing.assert_allclose(centroids, [[0.6, 0.8, 0], [0, 0, 1]])


def test_compute_centroids_returns_zeros_for_empty_cluster():
    features = StreamFeatures(np.eye(2), np.ones(2), NO_OVERLAPS)
    centroids = compute_centroids(features, np.array([0, 2]), 3)
    np.testing.assert_allclose(centroids, [[1, 0], [0, 0], [0, 1]])


def test_refine_centroids_converges_from_seeds_in_one_cluster():
    features, expected_indices = generate_clusters(0, [30, 30])
    centroids, cluster_indices = refine_centroids(features, features.means[:2])
    assert_same_partition(cluster_indices, expected_indices)
    np.testing.assert_allclose(centroids, compute_centroids(features, cluster_indices, 2))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("stream_counts", [[40], [40, 40], [200, 7], [30, 20, 40], [20] * 4])
def test_cluster_streams_recovers_synthetic_clusters(seed, stream_counts):
    features, expected_indices = generate_clusters(seed, stream_counts)
    centroids, cluster_indices = cluster_streams(features)
    assert len(centroids) == len(stream_counts)
    assert_same_partition(cluster_indices, expected_indices)


@pytest.mark.parametrize(
    ("similarity", "frames_per_cluster", "expected_count"),
    [(0.75, 1000, 1), (0.65, 1000, 2), (0.25, 20, 1), (0.15, 20, 2)],
)
def test_cluster_streams_merges_above_size_dependent_threshold(
    similarity, frames_per_cluster, expected_count
):
    assert count_clusters(create_two_clusters(similarity, frames_per_cluster)) == expected_count


def test_cluster_streams_removes_empty_clusters():
    features = StreamFeatures(np.array([[0.6, 0.8]]), np.array([50.0]), NO_OVERLAPS)
    centroids, cluster_indices = cluster_streams(features)
    np.testing.assert_allclose(centroids, features.means)
    assert cluster_indices.tolist() == [0]


def test_cluster_streams_ignores_streams_with_zero_weight():
    features, true_indices = generate_clusters(0, [40, 40])
    assert count_clusters(features._replace(weights=features.weights * (true_indices == 0))) == 1


@pytest.mark.parametrize(
    ("overlap", "expected_count"),
    [
        pytest.param((1, 2, 10), 2, id="between-clusters"),
        pytest.param((2, 1, 10), 2, id="between-clusters-reversed"),
        pytest.param((1, 2, 1), 1, id="too-short"),
        pytest.param((0, 1, 10), 1, id="within-cluster"),
    ],
)
def test_cluster_streams_counts_overlap_as_evidence_for_two_clusters(overlap, expected_count):
    features = create_two_clusters(0.5, 40)
    assert count_clusters(features) == 1
    assert count_clusters(features._replace(overlaps=np.array([overlap]).T)) == expected_count
