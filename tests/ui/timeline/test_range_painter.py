import numpy as np
import pytest

from cochannel_gui.palette import NEUTRAL_COLOR, TALKER_COLORS
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.legend import list_legend_entries
from tests.ui.corrections import correct_time, drag_brush
from tests.ui.timeline.helpers import find_color, grab_lane, image_to_array

pytestmark = pytest.mark.inspect


def test_bars_mark_each_range_and_hatching_strikes_out_non_speech(example_window):
    driver, initial_waveform = example_window, grab_lane(example_window, Lane.WAVEFORM)
    overview = driver.workspace.timeline_area.overview
    correct_time(driver, 0.2, 0.8, "6")
    correct_time(driver, 1, 2, "7")
    driver.selection.set_cursor(0)
    top_row, geometry = grab_lane(driver, Lane.COCHLEAGRAM)[1], driver.timeline.timeline_geometry

    def get_extent(is_marked):
        columns = np.flatnonzero(is_marked)[[0, -1]] + geometry.plot_rect.left()
        return [geometry.x_to_seconds(x) for x in columns]

    assert get_extent(find_color(top_row, TALKER_COLORS[1])) == pytest.approx([0.2, 0.8], abs=0.02)
    assert get_extent(find_color(top_row, NEUTRAL_COLOR)) == pytest.approx([1, 2], abs=0.02)
    is_struck = (grab_lane(driver, Lane.WAVEFORM) != initial_waveform).any(axis=(0, 2))
    assert get_extent(is_struck) == pytest.approx([1, 2], abs=0.02)
    pixels = image_to_array(overview.grab().toImage())
    first, second = (find_color(pixels, color).any(axis=0) for color in TALKER_COLORS)
    columns = overview.overview_geometry.seconds_to_x(np.linspace(0.22, 0.78)).astype(int)
    assert second[columns].all() and not first[columns].any()


def test_legend_lists_only_the_corrections_that_exist(example_window):
    driver = example_window

    def list_texts():
        entries = list_legend_entries(driver.timeline.scene, driver.timeline.fontMetrics())
        return [entry.text for entry in entries[3:]]

    assert list_texts() == []
    correct_time(driver, 1, 2, "7")
    assert list_texts() == ["not speech"]
    correct_time(driver, 0.2, 0.8, "5 Q")
    drag_brush(driver, (0.5, 4000))
    assert list_texts() == ["given time", "not speech", "painted"]
    correct_time(driver, 0, 3, "8")
    assert list_texts() == []
