import numpy as np
import pytest

from cochannel_gui.edits.item_order import find_adjacent_item
from cochannel_gui.edits.item_statistics import build_segment_rows, build_stream_rows, row_to_item


@pytest.mark.parametrize("includes_segments", [False, True])
def test_adjacent_items_follow_the_rows_across_sections(conversation, includes_segments):
    separation = conversation.separation
    builders = [build_stream_rows, build_segment_rows][: 1 + includes_segments]
    indices = range(len(separation.sections))
    rows = np.concatenate([build(separation, index) for build in builders for index in indices])
    rows = np.sort(rows, order=["start", "is_segment", "index"])
    items = list(map(row_to_item, rows))

    def find_items(origins, direction):
        return [find_adjacent_item(separation, o, direction, includes_segments) for o in origins]

    assert find_items(items, 1) == [*items[1:], items[-1]]
    assert find_items(items, -1) == [items[0], *items[:-1]]
    starts, first_indices = np.unique(rows["start"], return_index=True)
    assert find_items(starts.tolist(), 1) == [items[index] for index in first_indices]
    assert find_items(starts.tolist(), -1) == [items[max(index - 1, 0)] for index in first_indices]
