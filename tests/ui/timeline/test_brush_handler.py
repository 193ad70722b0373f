import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from cochannel_gui.ui.models.lane_state import Lane
from tests.ui.corrections import drag_brush, get_unit_point, read_paint
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER
from tests.ui.timeline.helpers import drag_on_widget, get_lane_rects, image_to_array

pytestmark = pytest.mark.inspect


@pytest.mark.parametrize(
    ("keys", "lane"),
    [
        ("F", Lane.COCHLEAGRAM),
        ("Shift+C", Lane.COCHLEAGRAM),
        ("Shift+Up Shift+Up Ctrl+Shift+Up", Lane.COCHLEAGRAM),
        ("Alt+1", Lane.TALKER_1),
    ],
)
def test_fast_stroke_paints_exactly_the_units_under_the_brush(example_window, keys, lane):
    driver = example_window
    driver.press_keys(f"{keys} Alt+6")
    geometry, rect = driver.timeline.timeline_geometry, get_lane_rects(driver)[lane].toRect()
    start, end = rect.topLeft() + QPoint(100, 2), rect.bottomLeft() + QPoint(400, -15)
    driver.drag_mouse(start, end)
    paint = read_paint(driver)
    assert driver.document.undo_stack.count() == 1 and set(paint.flat) == {-1, 1}
    # Points are complex numbers, x + yj.
    edges = geometry.channel_to_y(np.arange(129) - 0.5, lane)
    centers = geometry.frame_to_x(np.arange(len(paint)))[:, None] + 0.5j * (edges[1:] + edges[:-1])
    origin, direction = complex(*start.toTuple()), complex(*(end - start).toTuple())
    relative = (centers - origin) / direction
    distances = np.abs(relative - relative.real.clip(0, 1)) * abs(direction)
    is_visible = (edges[1:] < rect.bottom() + 1) & (edges[:-1] > rect.top())
    unit_radii = np.hypot(np.diff(edges), geometry.frame_to_x(1) - geometry.frame_to_x(0)) / 2
    assert (paint[(distances < 9.5) & is_visible] == 1).all()
    assert (paint[(distances > 10 + unit_radii) | ~is_visible] == -1).all()


def test_click_paints_unit_that_is_larger_than_the_brush(example_window):
    driver = example_window
    driver.timeline.show_range(1, 1.1)
    driver.press_keys("Q" + " {" * 9)
    drag_brush(driver, (1.053, 1000))
    assert set(np.nonzero(read_paint(driver) == 0)[0]) == {105}


def test_stroke_crosses_sections_and_eraser_removes_it(empty_window, long_mixture_path):
    driver = empty_window
    driver.open_file(long_mixture_path)
    driver.press_keys("F Q")
    drag_brush(driver, (2, 3000), (30, 3000))
    assert (read_paint(driver) == 0).any(axis=1)[200:3000].all()
    driver.press_keys("Alt+8 }")
    for _ in range(2):
        drag_brush(driver, (2, 3000), (30, 3000))
    assert (read_paint(driver) == -1).all() and driver.document.undo_stack.count() == 2


def test_outline_and_preview_show_until_escape_cancels_the_stroke(example_window):
    driver, timeline = example_window, example_window.timeline
    driver.press_keys("Q")
    initial_pixels = image_to_array(driver.grab_timeline())

    def find_changed_columns():
        is_changed = (image_to_array(driver.grab_timeline()) != initial_pixels).any(axis=(0, 2))
        return np.flatnonzero(is_changed)

    start, end = (get_unit_point(driver, seconds, 2000) for seconds in (0.5, 1.5))
    QTest.mouseMove(timeline, start)
    assert find_changed_columns()[[0, -1]] - start.x() == pytest.approx([-12, 12], abs=1)
    QTest.mousePress(timeline, LEFT_BUTTON, NO_MODIFIER, start)
    QTest.mouseMove(timeline, end)
    assert set(find_changed_columns()) >= set(range(start.x(), end.x()))
    driver.press_keys("Esc")
    QTest.mouseRelease(timeline, LEFT_BUTTON, NO_MODIFIER, end)
    assert not driver.view.is_painting and driver.document.undo_stack.count() == 0


def test_brush_bar_shows_only_while_painting_which_excludes_drawing(example_window):
    driver, view = example_window, example_window.view
    bar = driver.workspace.timeline_area.legend_bar.brush_bar
    for key, expected in (("D", False), ("Q", True), ("D", False), ("Q", True)):
        driver.press_keys(key)
        assert bar.isVisible() == view.is_painting == expected != view.is_drawing_pitch
    center = bar.size_slider.rect().center()
    drag_on_widget(bar.size_slider, center, center + QPoint(200, 0))
    assert driver.context.brush.diameter == 80
    driver.press_keys("Q")
    assert not bar.isVisible()


def test_shift_and_other_lanes_still_select_time(example_window):
    driver = example_window
    driver.press_keys("Q")
    driver.select_time(0.5, 1)
    driver.click_timeline(get_unit_point(driver, 2, 1000), Qt.KeyboardModifier.ShiftModifier)
    assert driver.selection.time_range == pytest.approx((0.5, 2), abs=0.01)
    assert driver.document.undo_stack.count() == 0
