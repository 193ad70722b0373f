import pytest

from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.io.labels.speaker_ranges import (
    build_range_assignments,
    list_speaker_tiers,
    match_tiers,
)
from cochannel_gui.tandem.lock_state import LockState
from tests.io.text_helpers import TURNS


def create_tier(*times):
    return Tier("tier", tuple(Annotation(start, end, "") for start, end in times))


FIRST, SECOND, THIRD = create_tier((-1, 1)), create_tier((0.7, 1.5)), create_tier((1.6, 1.8))


@pytest.mark.parametrize(
    ("tiers", "expected"),
    [([THIRD, SECOND, create_tier((0, 9)), FIRST], [3, 1]), ([SECOND], [None, 0])],
)
def test_match_tiers_chooses_tiers_most_like_turns(separation, tiers, expected):
    assert match_tiers(separation, tiers, TURNS) == expected


def test_list_speaker_tiers_omits_tiers_without_frames_in_recording(separation):
    tiers = [create_tier(), create_tier((1, 1)), FIRST, create_tier((-2, -1), (100, 101))]
    assert list_speaker_tiers(separation, tiers) == [FIRST]


def test_build_range_assignments_skips_overlaps_and_other_speakers(separation):
    tiers, end = [SECOND, THIRD, FIRST], separation.recording.frame_count / 100
    expected = [(0, 0.7, LockState.FIRST_TALKER), (1, 1.5, LockState.SECOND_TALKER)]
    assert build_range_assignments(separation, tiers, [2, 0], False) == expected
    expected += [(1.5, 1.6, LockState.DISCARDED), (1.8, end, LockState.DISCARDED)]
    assert build_range_assignments(separation, tiers, [2, 0], True) == expected
    assert build_range_assignments(separation, tiers, [None, 0], False) == [
        (0.7, 1.5, LockState.SECOND_TALKER)
    ]
