import numpy as np

from cochannel_gui.edits.grouping_edits import split_streams, toggle_lock
from cochannel_gui.edits.items import Item
from cochannel_gui.edits.pitch_edits import draw_contour, shift_octave
from cochannel_gui.tandem.contours import Contour
from tests.separation_helpers import find_loudest_stream, get_stream


def list_stream_ids(separation):
    return [stream.stream_id for stream in separation.sections[0].streams]


def assert_all_streams_match_by_id(old, new):
    new_ids = list_stream_ids(new)
    assert len(set(new_ids)) == len(new_ids)
    for index, stream_id in enumerate(list_stream_ids(old)):
        assert Item(0, index).find_matching_item(old, new) == Item(0, new_ids.index(stream_id))


def test_find_matching_item_after_toggle_lock(separation):
    item = find_loudest_stream(separation)
    edited = toggle_lock(separation, [item])
    assert_all_streams_match_by_id(separation, edited)
    assert item.find_matching_item(separation, edited).get_lock_state(edited).is_locked


def test_find_matching_item_after_split_streams_returns_the_first_part(separation):
    item = find_loudest_stream(separation)
    start, _ = item.get_frame_range(separation)
    # The second part has most of the units, so only `stream_id` identifies the first.
    edited = split_streams(separation, [item], start + 1)
    assert len(list_stream_ids(edited)) == len(list_stream_ids(separation)) + 1
    assert_all_streams_match_by_id(separation, edited)
    assert item.find_matching_item(separation, edited).get_frame_range(edited) == (start, start + 1)


def test_find_matching_item_after_shift_octave(separation):
    item = find_loudest_stream(separation)
    edited = shift_octave(separation, [item], 2)
    assert_all_streams_match_by_id(separation, edited)
    new_stream = get_stream(edited, item.find_matching_item(separation, edited))
    np.testing.assert_array_equal(new_stream.pitch, 2 * get_stream(separation, item).pitch)


def test_find_matching_item_after_draw_contour_inserts_an_earlier_stream(separation):
    last_item = Item(0, len(separation.sections[0].streams) - 1)
    edited = draw_contour(separation, Contour(0, np.full(10, 300.0)), [])
    assert_all_streams_match_by_id(separation, edited)
    assert last_item.find_matching_item(separation, edited) == Item(0, last_item.index + 1)


def test_find_matching_item_after_draw_contour_moves_the_onset(separation):
    streams = separation.sections[0].streams
    last_item = Item(0, len(streams) - 1)
    stroke_start = streams[-2].start - 1
    stroke = Contour(stroke_start, np.full(streams[-1].start - stroke_start, 300.0))
    edited = draw_contour(separation, stroke, [last_item])
    assert_all_streams_match_by_id(separation, edited)
    new_item = last_item.find_matching_item(separation, edited)
    assert new_item.index < last_item.index
    assert new_item.get_frame_range(edited) == (stroke_start, streams[-1].stop)
