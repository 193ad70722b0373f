from itertools import combinations, pairwise

import numpy as np

from cochannel_gui.ui.timeline.stream_shades import get_stream_shades


def test_adjacent_streams_of_one_talker_differ_in_shade(conversation):
    separation, pair_count = conversation.separation, 0
    for section, grouping in zip(separation.sections, separation.groupings, strict=True):
        shades = get_stream_shades(section)
        for talker in (0, 1):
            for first, second in pairwise(np.flatnonzero(grouping.talker_indices == talker)):
                if abs(section.streams[second].start - section.streams[first].stop) <= 5:
                    pair_count += 1
                    assert shades[first] != shades[second]
    assert pair_count >= 5


def test_simultaneous_ungrouped_streams_differ_in_shade(conversation):
    pair_count = 0
    for section in conversation.separation.sections:
        shades = get_stream_shades(section, is_grouped=False)
        for (i, first), (j, second) in combinations(enumerate(section.streams), 2):
            if first.stop - second.start > 5:
                pair_count += 1
                assert shades[i] != shades[j]
    assert pair_count >= 5
