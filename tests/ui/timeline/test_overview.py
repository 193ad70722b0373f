import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from cochannel_gui.edits.item_statistics import ROW_DTYPE
from cochannel_gui.palette import ERROR_COLOR, TALKER_COLORS
from cochannel_gui.ui.timeline.overview import compute_voiced_fractions
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER
from tests.ui.timeline.helpers import drag_on_widget, find_color, image_to_array, turn_wheel


def test_voiced_fractions_cover_partial_and_overlapping_streams():
    rows = np.zeros(3, ROW_DTYPE)
    rows["start"], rows["end"] = (3.0, 0.5, 3.1), (4.0, 1.25, 3.9)
    assert compute_voiced_fractions(rows, np.arange(6.0)) == pytest.approx([0.5, 0.25, 0, 1, 0])
    assert not compute_voiced_fractions(rows[:0], np.arange(6.0)).any()


def test_overview_marks_talkers_and_doubts_except_in_exercise(example_window):
    driver, overview = example_window, example_window.workspace.timeline_area.overview

    def find_columns(color):
        return find_color(image_to_array(overview.grab().toImage()), color).any(axis=0)

    rows, geometry = driver.context.table_model.rows, overview.overview_geometry
    middles = geometry.seconds_to_x((rows["start"] + rows["end"]) / 2).astype(int)
    for talker, color in enumerate(TALKER_COLORS):
        assert find_columns(color)[middles[rows["talker"] == talker]].all()
    assert find_columns(ERROR_COLOR)[middles[rows["uncertainty"].argmax()]]
    driver.press_keys("F3")
    assert not any(find_columns(color).any() for color in (*TALKER_COLORS, ERROR_COLOR))


def test_click_drag_and_wheel_scroll_timeline(example_window):
    timeline, overview = example_window.timeline, example_window.workspace.timeline_area.overview

    def get_point(seconds):
        return QPoint(round(overview.overview_geometry.seconds_to_x(seconds)), 10)

    timeline.show_range(0, 0.4)
    QTest.mouseClick(overview, LEFT_BUTTON, NO_MODIFIER, get_point(1.5))
    assert (timeline.start_seconds, timeline.end_seconds) == pytest.approx((1.3, 1.7), abs=0.01)
    drag_on_widget(overview, get_point(1.4), get_point(0.9))
    assert timeline.start_seconds == pytest.approx(0.8, abs=0.01)
    turn_wheel(overview, get_point(1), -1)
    assert timeline.start_seconds == pytest.approx(1, abs=0.01)
