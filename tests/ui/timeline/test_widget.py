from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtTest import QSignalSpy

from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.playback.player import Player
from tests.ui.timeline.helpers import grab_lane, image_to_array


def test_view_follows_playhead_unless_scrolled_away_or_switched_off(example_window, monkeypatch):
    driver, timeline, playhead = example_window, example_window.timeline, SimpleNamespace(seconds=0)
    monkeypatch.setattr(Player, "position_seconds", property(lambda _: playhead.seconds))

    def move_playhead(seconds):
        playhead.seconds, spy = seconds, QSignalSpy(timeline.markers_changed)
        driver.wait_until(spy.count)
        return timeline.start_seconds

    timeline.show_range(0, 0.5)
    driver.press_keys("L Space")
    assert move_playhead(0.4) == 0
    assert move_playhead(0.6) == 0.6
    assert move_playhead(0.1) == 0.1  # as at the start of a loop
    driver.press_keys("Right Right")
    assert move_playhead(0.2) == pytest.approx(0.3)
    assert move_playhead(0.4) == pytest.approx(0.3)
    assert move_playhead(0.9) == 0.9
    driver.trigger_action("follow_playhead")
    assert move_playhead(1.6) == 0.9


def test_moved_stream_changes_between_warm_and_blue(example_window):
    driver, item = example_window, example_window.find_loud_stream()
    point = driver.get_item_point(item)

    def is_warm():
        red, _, blue = image_to_array(driver.grab_timeline())[point.y(), point.x() + 3]
        return red > blue

    assert is_warm() == (item.get_talker(driver.result) == 0)
    was_warm = is_warm()
    driver.click_item(item)
    driver.press_keys("X")
    assert is_warm() != was_warm


def test_outlines_are_one_pixel_wide_at_any_zoom(example_window):
    driver, item = example_window, example_window.find_loud_stream()
    start, _ = item.get_frame_range(driver.result)
    driver.timeline.show_range(start / 100 - 0.05, start / 100 + 0.05)
    geometry = driver.timeline.timeline_geometry
    x = round(geometry.frame_to_x(start - 0.5) - geometry.plot_rect.left())
    lightness = grab_lane(driver, Lane.COCHLEAGRAM)[:, x - 5 : x + 5].mean(axis=(0, 2))
    assert np.count_nonzero(lightness < min(lightness[0], lightness[-1]) - 3) == 1


def test_next_doubtful_stream_is_zoomed_to(empty_window, long_mixture_path):
    driver, timeline = empty_window, empty_window.timeline
    driver.open_file(long_mixture_path)
    driver.press_keys("N")
    start, end = driver.selection.get_item_time_range(0)
    assert (
        timeline.start_seconds <= start
        and min(end, driver.result.recording.duration_seconds) <= timeline.end_seconds
    )
    assert timeline.duration_seconds < end - start + 1.5
