from dataclasses import replace

import numpy as np

from cochannel_gui.edits.doubtful_ranges import find_doubtful_ranges, find_unvisited_range
from cochannel_gui.edits.range_edits import RangeAssignment, assign_ranges
from cochannel_gui.pipeline.linking import build_separation, replace_groupings
from cochannel_gui.tandem.lock_state import LockState


def test_find_doubtful_ranges_starts_with_a_misplaced_stream(conversation):
    separation = conversation.separation
    for index in (1, 2):
        section, grouping = separation.sections[index], separation.groupings[index]
        stream_index = section.stream_energy.argmax()
        talker_indices = grouping.talker_indices ^ (np.arange(len(section.streams)) == stream_index)
        misgrouped = replace_groupings(
            separation, {index: replace(grouping, talker_indices=talker_indices)}
        )
        start, end = find_doubtful_ranges(misgrouped)[0]
        stream = section.streams[stream_index]
        assert (
            100 * start <= section.start + stream.start < section.start + stream.stop <= 100 * end
        )
        assert end - start <= 5.21


def test_find_doubtful_ranges_omits_corrected_time(conversation):
    separation = assign_ranges(conversation.separation, [RangeAssignment(3, 9, LockState(0))])
    ranges = sorted(find_doubtful_ranges(separation))
    assert ranges[0][0] < 3 and ranges[-1][1] > 9
    assert all(end <= 3.11 or start >= 8.89 for start, end in ranges)
    assert (
        find_doubtful_ranges(assign_ranges(separation, [RangeAssignment(0, 99, LockState(0))]))
        == []
    )
    assert (
        find_doubtful_ranges(build_separation(separation.recording, (), separation.settings)) == []
    )


def test_find_unvisited_range_ends_after_the_last(conversation):
    ranges = find_doubtful_ranges(conversation.separation)
    assert find_unvisited_range(conversation.separation, ranges[:1]) == ranges[1]
    assert find_unvisited_range(conversation.separation, ranges) is None
