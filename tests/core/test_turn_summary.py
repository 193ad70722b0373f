import numpy as np
import pytest

from cochannel_gui.core.turn_summary import compute_floor_transfer_offsets, summarize_turns
from cochannel_gui.core.turns import Turns


def create_turns(first_times, second_times):
    return Turns(tuple(np.reshape(times, (-1, 2)) * 1.0 for times in (first_times, second_times)))


@pytest.mark.parametrize(
    ("first_times", "second_times", "expected"),
    [
        pytest.param([(0, 2)], [(3, 4)], [1], id="gap"),
        pytest.param([(0, 2)], [(1.5, 4)], [-0.5], id="overlap"),
        pytest.param([(0, 2)], [(2, 4)], [0], id="neither"),
        pytest.param([(0, 1), (3, 4)], [], [], id="pause"),
        pytest.param([(0, 5), (7, 8)], [(1, 2), (3, 4)], [], id="nested"),
        pytest.param([(0, 5)], [(1, 2), (6, 7)], [1], id="gap after nested"),
        pytest.param([(0, 2)], [(0, 5)], [], id="equal starts"),
        pytest.param([(0, 5)], [(3, 5)], [], id="equal ends"),
        pytest.param([(0, 2), (4, 6)], [(1, 5)], [-1, -1], id="bridged pause"),
    ],
)
def test_floor_transfer_offsets_are_symmetric_in_talkers(first_times, second_times, expected):
    for times in ((first_times, second_times), (second_times, first_times)):
        assert compute_floor_transfer_offsets(create_turns(*times)).tolist() == expected


def test_summary_counts_nested_overlap_but_not_as_change():
    summary = summarize_turns(
        create_turns([(0, 5), (7.5, 10), (14, 15.5)], [(1, 2), (6, 8), (10, 13)])
    )
    assert summary.talkers == ((9, 0.6, 3), (6, 0.4, 3))
    assert (summary.overlap_seconds, summary.overlap_count) == (1.5, 2)
    assert (summary.change_count, summary.gap_change_count, summary.overlap_change_count) == (
        4,
        2,
        1,
    )
    assert summary.median_gap_seconds == 0.5


def test_summary_of_silence_has_no_median():
    assert summarize_turns(Turns()) == (((0, 0, 0), (0, 0, 0)), 0, 0, 0, 0, 0, None)
