import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from cochannel_gui.ui.models.lane_state import Lane
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER
from tests.ui.timeline.helpers import drag_on_widget, get_lane_rects, turn_wheel


def get_heights(driver):
    return {lane: rect.height() for lane, rect in get_lane_rects(driver).items()}


@pytest.mark.parametrize("is_on_header", [False, True])
def test_dragged_boundary_resizes_only_its_two_lanes(example_window, is_on_header):
    driver, heights = example_window, get_heights(example_window)
    widget = driver.workspace.timeline_area.headers if is_on_header else driver.timeline
    start = QPoint(90, round(get_lane_rects(driver)[Lane.COCHLEAGRAM].bottom()) + 1)
    drag_on_widget(widget, start, start - QPoint(30, 40))
    heights[Lane.COCHLEAGRAM] -= 40
    heights[Lane.PITCH] += 40
    assert get_heights(driver) == pytest.approx(heights, abs=2)
    assert (driver.selection.time_range, driver.selection.cursor_seconds) == (None, 0)
    drag_on_widget(widget, start - QPoint(0, 40), QPoint(90, -500))
    assert get_heights(driver)[Lane.COCHLEAGRAM] >= driver.timeline.fontMetrics().height()


def test_menu_makes_lane_taller(example_window):
    height = get_heights(example_window)[Lane.PITCH]
    menu, actions = example_window.open_submenu("Make taller")
    example_window.click_menu_entry(menu, actions["Pitch"])
    assert get_heights(example_window)[Lane.PITCH] > 1.15 * height


@pytest.mark.parametrize("lane", [Lane.COCHLEAGRAM, Lane.PITCH])
def test_axis_is_zoomed_scrolled_and_reset_by_mouse(example_window, lane):
    timeline = example_window.timeline
    point = QPoint(10, round(get_lane_rects(example_window)[lane].center().y()))

    def get_hertz(offset=0):
        return timeline.timeline_geometry.y_to_hertz(point.y() + offset, lane)

    initial_axis, hertz = timeline.scene.axes[lane], get_hertz()
    turn_wheel(timeline, point, 4, Qt.KeyboardModifier.ControlModifier)
    assert get_hertz() == pytest.approx(hertz)
    assert timeline.scene.axes[lane].high < initial_axis.high
    drag_on_widget(timeline, point, point + QPoint(0, 15))
    assert get_hertz(15) == pytest.approx(hertz)
    turn_wheel(timeline, point, 1)
    assert get_hertz(15) > hertz
    QTest.mouseDClick(timeline, LEFT_BUTTON, NO_MODIFIER, point)
    assert timeline.scene.axes[lane] == initial_axis
    assert timeline.duration_seconds == example_window.result.recording.duration_seconds
