from cochannel_gui.edits.corrections import has_talker_ranges, list_ranges
from cochannel_gui.edits.range_edits import RangeAssignment, assign_ranges
from cochannel_gui.tandem.lock_state import LockState


def test_ranges_are_joined_across_sections(conversation):
    separation, state = conversation.separation, LockState.SECOND_TALKER
    boundary = separation.sections[1].start
    assert list_ranges(separation) == []
    separation = assign_ranges(separation, [RangeAssignment(0, 0.5, LockState.DISCARDED)])
    assert not has_talker_ranges(separation)
    separation = assign_ranges(separation, [RangeAssignment(0.5, boundary / 100 + 1, state)])
    assert has_talker_ranges(separation)
    assert list_ranges(separation) == [(0, 50, LockState.DISCARDED), (50, boundary + 100, state)]
    assert list_ranges(separation, range(1, 3)) == [(boundary, boundary + 100, state)]
