import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from tests.ui.annotating import build_tier, get_labels, get_tier_point, show_tiers, type_label
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER

WORDS = build_tier("words", (0.2, 0.5, "<b>a"), (0.5, 0.8, "b"))
TONES = build_tier("tones", (1, 1, "H"), is_point_tier=True)


@pytest.fixture
def driver(example_window):
    show_tiers(example_window, WORDS, TONES)
    return example_window


def test_click_selects_label_and_tier(driver):
    state = driver.timeline.tier_state
    driver.click_timeline(get_tier_point(driver, 1, 1.01))
    assert (state.active_index, state.label, driver.selection.cursor_seconds) == (1, (1, 1, "H"), 1)
    driver.click_timeline(get_tier_point(driver, 0, 0.6))
    assert (state.active_index, driver.selection.time_range) == (0, (0.5, 0.8))
    driver.click_timeline(get_tier_point(driver, 1, 0.6))
    assert (state.active_index, state.label, driver.selection.time_range) == (1, None, (0.5, 0.8))


def test_double_click_edits_label_or_adds_one_in_selected_time(driver):
    driver.drag_mouse(get_tier_point(driver, 0, 1), get_tier_point(driver, 0, 1.4))
    start, end = driver.selection.time_range
    assert (start, end) == pytest.approx((1, 1.4), abs=0.01)
    for seconds in (1.2, 0.6):
        point = get_tier_point(driver, 0, seconds)
        QTest.mouseDClick(driver.timeline, LEFT_BUTTON, NO_MODIFIER, point)
        type_label(driver, "x")
    assert get_labels(driver)["words"][1:] == [(0.5, 0.8, "bx"), (start, end, "x")]


@pytest.mark.parametrize(
    ("tier_index", "times", "expected_times"),
    [
        (0, (0.5, 0.7, 0.6), [0.2, 0.6, 0.6, 0.8]),
        (0, (0.5, 1.5), [0.2, 0.799, 0.799, 0.8]),
        (0, (0.2, -1), [0, 0.5, 0.5, 0.8]),
        (1, (1, 1.3), [1.3, 1.3]),
    ],
)
def test_dragged_edge_is_one_undo_step(driver, tier_index, times, expected_times):
    driver.drag_mouse(*(get_tier_point(driver, tier_index, seconds) for seconds in times))
    assert driver.result.tiers[tier_index].times.ravel() == pytest.approx(expected_times, abs=0.006)
    driver.press_keys("Ctrl+Z")
    assert driver.timeline.scene.tiers == (WORDS, TONES)


def test_ctrl_drag_separates_shared_edge(driver):
    modifier, end = Qt.KeyboardModifier.ControlModifier, get_tier_point(driver, 0, 0.605)
    QTest.mousePress(driver.timeline, LEFT_BUTTON, modifier, get_tier_point(driver, 0, 0.505))
    QTest.mouseMove(driver.timeline, end)
    QTest.mouseRelease(driver.timeline, LEFT_BUTTON, modifier, end)
    assert driver.result.tiers[0].times.ravel() == pytest.approx([0.2, 0.5, 0.6, 0.8], abs=0.006)


def test_esc_cancels_drag(driver):
    timeline, end = driver.timeline, get_tier_point(driver, 0, 0.7)
    QTest.mousePress(timeline, LEFT_BUTTON, NO_MODIFIER, get_tier_point(driver, 0, 0.5))
    QTest.mouseMove(timeline, get_tier_point(driver, 0, 0.6))
    assert timeline.scene.tiers[0].annotations[0].end == pytest.approx(0.6, abs=0.006)
    driver.press_keys("Esc")
    QTest.mouseMove(timeline, end)
    QTest.mouseRelease(timeline, LEFT_BUTTON, NO_MODIFIER, end)
    assert timeline.scene.tiers == driver.result.tiers == (WORDS, TONES)


def test_reference_result_is_read_only(driver):
    driver.press_keys("A B")
    driver.drag_mouse(get_tier_point(driver, 0, 0.5), get_tier_point(driver, 0, 0.7))
    assert driver.result.tiers == (WORDS, TONES)


def test_context_menu_acts_on_label_under_pointer(driver):
    point = get_tier_point(driver, 0, 0.3)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point)
    QApplication.sendEvent(driver.timeline, event)
    driver.click_menu_entry(
        QApplication.activePopupWidget(), driver.context.actions["delete_label"]
    )
    assert get_labels(driver)["words"] == [(0.5, 0.8, "b")]


def test_tooltip_shows_label_literally(driver):
    point = get_tier_point(driver, 0, 0.3)
    QApplication.sendEvent(driver.timeline, QHelpEvent(QHelpEvent.Type.ToolTip, point, point))
    assert QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText() == "<b>a"
    QToolTip.hideText()
