import numpy as np
import pytest

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT
from cochannel_gui.unvoiced.segments import find_onset_offset_segments, find_unvoiced_segments


@pytest.fixture
def burst_levels():
    """Two rectangular bursts, 50 dB above a constant background."""
    levels = np.full((200, CHANNEL_COUNT), 60, np.uint8)
    levels[30:50, 80:120] = levels[120:150, 20:60] = 160
    return levels


def test_find_onset_offset_segments_returns_one_segment_per_burst(burst_levels):
    segment_ids = find_onset_offset_segments(burst_levels)
    first_id, second_id = segment_ids[40, 100], segment_ids[135, 40]
    assert 0 < first_id != second_id > 0
    assert (segment_ids[32:48, 85:115] == first_id).all()
    assert not segment_ids[60:110].any()


def test_find_unvoiced_segments_removes_voiced_units_and_orders_ids_by_onset(burst_levels):
    is_voiced = np.zeros(burst_levels.shape, bool)
    is_voiced[130:140] = True
    segment_ids = find_unvoiced_segments(find_onset_offset_segments(burst_levels), is_voiced)
    assert not segment_ids[is_voiced].any()
    assert 0 < segment_ids[40, 100] < segment_ids[125, 40] < segment_ids[145, 40]
