import numpy as np
from hypothesis import given

from cochannel_gui.grouping.gfcc_clusters import cluster_gfcc
from cochannel_gui.tandem.lock_state import LockState
from tests.grouping.synthetic_streams import SEEDS

STREAM_COUNT = 40
UNLOCKED_STATES = np.full(STREAM_COUNT, LockState.UNLOCKED, np.int8)


def generate_frames(seed):
    """Return frames (streams, 30, 5), whose talkers differ in a dimension of low variance."""
    rng = np.random.default_rng(seed)
    talker_indices = rng.permutation(np.arange(STREAM_COUNT) % 2)
    frames = rng.normal(size=(STREAM_COUNT, 30, 5)) * [0.1, 50, 1, 1, 1] + 100
    frames[:, :, 0] += talker_indices[:, None] * 0.3
    return frames, talker_indices


def find_talkers(frames, lock_states=UNLOCKED_STATES, previous_talkers=None):
    means, rows = frames.mean(axis=1), np.vstack(frames)
    frame_counts = np.full(STREAM_COUNT, frames.shape[1])
    clusters = cluster_gfcc(means, frame_counts, rows.T @ rows, lock_states, previous_talkers)
    return clusters.find_nearest_talkers(means)


@given(SEEDS)
def test_cluster_gfcc_finds_the_talkers_in_order_of_first_speech(seed):
    frames, talker_indices = generate_frames(seed)
    np.testing.assert_array_equal(find_talkers(frames), talker_indices ^ talker_indices[0])


@given(SEEDS)
def test_cluster_gfcc_keeps_the_previous_talker_order_despite_a_contradicting_lock(seed):
    frames, talker_indices = generate_frames(seed)
    previous_talkers, lock_states = talker_indices.copy(), UNLOCKED_STATES.copy()
    previous_talkers[0] = lock_states[0] = 1 - talker_indices[0]
    actual = find_talkers(frames, lock_states, previous_talkers)
    np.testing.assert_array_equal(actual[1:], talker_indices[1:])


def test_cluster_gfcc_gives_identical_streams_one_talker():
    assert not find_talkers(np.zeros((STREAM_COUNT, 30, 5))).any()
