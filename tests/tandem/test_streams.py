from dataclasses import replace

import numpy as np
import pytest

from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.tandem.streams import Stream, split_at_talker_changes


@pytest.fixture
def stream():
    """Frames 20 to 30 in slot 1, locked to the second talker."""
    rng = np.random.default_rng(0)
    pitch = rng.uniform(100, 200, 10).astype(np.float32)
    embeddings = rng.normal(size=(10, 4)).astype(np.float16)
    return Stream(20, pitch, embeddings, slot=1, lock_state=LockState.SECOND_TALKER)


@pytest.mark.parametrize("frame", [21, 24, 29])
def test_split_at_partitions_pitch_and_embeddings(stream, frame):
    first, second = stream.split_at(frame)
    assert (first.start, first.stop, second.start, second.stop) == (20, frame, frame, 30)
    assert len(first.embeddings) == len(first.pitch)
    assert np.array_equal(np.concatenate([first.pitch, second.pitch]), stream.pitch)
    assert np.array_equal(np.concatenate([first.embeddings, second.embeddings]), stream.embeddings)


def test_split_at_preserves_slot_and_lock_state(stream):
    for part in stream.split_at(24):
        assert (part.slot, part.lock_state) == (1, LockState.SECOND_TALKER)


def test_split_at_preserves_stream_id_only_in_first_part(stream):
    first, second = stream.split_at(24)
    assert first.stream_id == stream.stream_id != second.stream_id


def test_stream_id_is_unique_for_identical_streams(stream):
    copies = [Stream(stream.start, stream.pitch, stream.embeddings) for _ in range(3)]
    assert len({item.stream_id for item in [stream, *copies]}) == 4


def test_replace_preserves_stream_id(stream):
    assert replace(stream, slot=0, lock_state=LockState.DISCARDED).stream_id == stream.stream_id


def test_stream_arrays_are_read_only(stream):
    assert not stream.pitch.flags.writeable
    assert not stream.embeddings.flags.writeable


def test_split_at_talker_changes_splits_at_each_embedding_change(stream):
    embeddings = np.repeat(np.eye(3, dtype=np.float16), [3, 4, 3], axis=0)
    parts = split_at_talker_changes(replace(stream, embeddings=embeddings))
    assert [(part.start, part.stop) for part in parts] == [(20, 23), (23, 27), (27, 30)]
