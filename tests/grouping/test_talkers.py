import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cochannel_gui.grouping.talkers import cluster_talkers
from cochannel_gui.tandem.lock_state import LockState
from tests.grouping.synthetic_streams import FRAMES_PER_STREAM, generate_clusters

SEEDS = st.integers(0, 10**6)


def create_unlocked_states(features):
    return np.full(len(features.means), LockState.UNLOCKED, np.int8)


@given(SEEDS, st.integers(1, 300))
def test_cluster_talkers_detects_single_talker(seed, stream_count):
    features, _ = generate_clusters(seed, [stream_count])
    assert cluster_talkers(features, create_unlocked_states(features)).is_single_talker


@given(SEEDS)
def test_cluster_talkers_detects_second_talker_with_few_streams(seed):
    features, true_indices = generate_clusters(seed, [200, 7])
    clusters = cluster_talkers(features, create_unlocked_states(features))
    assert not clusters.is_single_talker
    assert np.array_equal(clusters.find_nearest_talkers(features.means), true_indices)


@given(SEEDS)
def test_cluster_talkers_counts_and_excludes_third_talker(seed):
    features, true_indices = generate_clusters(seed, [25, 60, 60])
    clusters = cluster_talkers(features, create_unlocked_states(features))
    assert clusters.other_talker_frame_count == 25 * FRAMES_PER_STREAM
    assert np.array_equal(clusters.find_nearest_talkers(features.means)[25:], true_indices[25:] - 1)


@pytest.mark.parametrize(
    ("cluster_index", "lock_state"), [(2, LockState.DISCARDED), (1, LockState.SECOND_TALKER)]
)
def test_cluster_talkers_changes_second_talker_after_three_edits(cluster_index, lock_state):
    features, true_indices = generate_clusters(0, [80, 40, 55])
    lock_states = create_unlocked_states(features)
    previous = cluster_talkers(features, lock_states)
    assert previous.other_talker_frame_count == 40 * FRAMES_PER_STREAM
    lock_states[np.flatnonzero(true_indices == cluster_index)[:3]] = lock_state
    clusters = cluster_talkers(features, lock_states, previous)
    assert np.array_equal(clusters.find_nearest_talkers(features.means)[:120], true_indices[:120])


def test_cluster_talkers_detects_single_talker_if_second_is_discarded():
    features, true_indices = generate_clusters(0, [40, 40])
    lock_states = np.where(true_indices == 1, LockState.DISCARDED, LockState.UNLOCKED)
    assert cluster_talkers(features, lock_states).is_single_talker


def test_cluster_talkers_separates_similar_talkers_given_locks():
    features, true_indices = generate_clusters(0, [100, 5], similarity=0.68)
    lock_states = create_unlocked_states(features)
    previous = cluster_talkers(features, lock_states)
    assert previous.is_single_talker
    lock_states[-2:] = LockState.SECOND_TALKER
    clusters = cluster_talkers(features, lock_states, previous)
    assert not clusters.is_single_talker
    assert np.array_equal(clusters.find_nearest_talkers(features.means), true_indices)


@given(SEEDS)
def test_cluster_talkers_does_not_split_single_talker_for_one_lock(seed):
    features, _ = generate_clusters(seed, [100])
    lock_states = create_unlocked_states(features)
    previous = cluster_talkers(features, lock_states)
    lock_states[7] = LockState.SECOND_TALKER
    assert cluster_talkers(features, lock_states, previous).is_single_talker


def generate_split_talker(stream_counts, similarity):
    """Return clusters 0 and 1, which are one talker's and have the cosine `similarity`, and 2."""
    features, true_indices = generate_clusters(0, stream_counts, similarity)
    other_features, _ = generate_clusters(0, stream_counts, similarity=0)
    features.means[true_indices == 2] = other_features.means[true_indices == 2]
    return features, true_indices


def test_cluster_talkers_keeps_second_talker_when_most_of_the_first_is_locked():
    features, true_indices = generate_split_talker([60, 60, 40], similarity=0.6)
    lock_states = create_unlocked_states(features)
    previous = cluster_talkers(features, lock_states)
    lock_states[40:80] = LockState.FIRST_TALKER
    clusters = cluster_talkers(features, lock_states, previous)
    assert np.array_equal(clusters.find_nearest_talkers(features.means), true_indices == 2)


def test_cluster_talkers_reunites_a_split_talker_given_locks():
    features, true_indices = generate_clusters(0, [90, 50, 30], similarity=0.6)
    lock_states = create_unlocked_states(features)
    previous = cluster_talkers(features, lock_states)
    assert previous.find_nearest_talkers(features.means)[[0, 100]].tolist() == [0, 1]
    lock_states[[0, 1, *range(90, 100)]] = LockState.FIRST_TALKER
    clusters = cluster_talkers(features, lock_states, previous)
    assert np.array_equal(clusters.find_nearest_talkers(features.means), true_indices == 2)
