import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cochannel_gui.evaluation.metrics import compute_si_sdr
from cochannel_gui.ui.models.lane_state import Lane
from tests.ui.timeline.helpers import turn_wheel


def test_wheel_zoom_preserves_time_under_pointer(example_window):
    timeline, point = example_window.timeline, QPointF(example_window.get_time_point(1.0))
    turn_wheel(timeline, point, 4, Qt.KeyboardModifier.ControlModifier)
    assert timeline.duration_seconds < 1.5
    assert timeline.timeline_geometry.x_to_seconds(point.x()) == pytest.approx(1, abs=0.01)
    start_seconds = timeline.start_seconds
    example_window.press_keys("Right")
    assert timeline.start_seconds > start_seconds
    example_window.press_keys("F")
    duration_seconds = example_window.result.recording.duration_seconds
    assert (timeline.start_seconds, timeline.end_seconds) == (0, duration_seconds)


def test_context_menu_acts_at_click_position(example_window):
    driver, timeline = example_window, example_window.timeline
    first, second = map(driver.capture_playback, "12")
    driver.click_timeline(driver.get_time_point(0.16))
    point = driver.get_time_point(1.2, Lane.COCHLEAGRAM)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, timeline.mapToGlobal(point))
    QApplication.sendEvent(timeline, event)
    driver.click_menu_entry(
        driver.workspace.timeline_area.context_menu, driver.context.actions["swap"]
    )
    assert driver.selection.cursor_seconds == pytest.approx(1.2, abs=0.01)
    swapped = driver.capture_playback("1")
    assert compute_si_sdr(first[:16000], swapped[:16000]) > 15
    assert compute_si_sdr(second[23000:], swapped[23000:]) > 15


def test_shift_click_moves_nearest_end_of_selected_time(example_window):
    driver, modifier = example_window, Qt.KeyboardModifier.ShiftModifier
    driver.click_timeline(driver.get_time_point(1))
    for seconds, expected_range in ((2, (1, 2)), (0.5, (0.5, 2)), (1.8, (0.5, 1.8))):
        driver.click_timeline(driver.get_time_point(seconds), modifier)
        assert driver.selection.time_range == pytest.approx(expected_range, abs=0.01)


def test_readout_updates_on_zoom_and_clears_on_leave(example_window):
    label = example_window.window.status_bar.readout_label
    QTest.mouseMove(example_window.timeline, example_window.get_time_point(2))
    assert label.text() == "2.00 s"
    example_window.press_keys("Up")
    assert label.text() not in ("", "2.00 s")
    QApplication.sendEvent(example_window.timeline, QEvent(QEvent.Type.Leave))
    assert not label.text()
