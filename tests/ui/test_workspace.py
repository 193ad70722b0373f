import pytest
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QSlider,
    QTabBar,
    QWidget,
)

from cochannel_gui.ui.models.lane_state import (
    ALL_TALKER_LANES,
    TALKER_LANES,
    TALKER_WAVEFORM_LANES,
    Lane,
)
from cochannel_gui.ui.models.view_state import PlaybackSource
from cochannel_gui.ui.panels.panel_id import LESSON_PANELS, PanelId
from cochannel_gui.ui.widgets.plots import Plot
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER

MENU_PANELS = [panel_id for panel_id in PanelId if panel_id not in LESSON_PANELS]
INSPECT_PANELS = {"talkers", "inspector", "streams", "search", "settings"}
TEACH_PANELS = {"talkers", "settings", "objective", "search", "population"}


def get_front_panels(driver):
    return {panel_id for panel_id, dock in driver.workspace.docks.items() if dock.is_in_front}


def capture_layout(driver):
    docks, lanes = driver.workspace.docks, driver.context.lanes
    sizes = {panel_id: docks[panel_id].size() for panel_id in get_front_panels(driver)}
    return sizes, lanes.visible_lanes, lanes.weights


def resize_window(driver, width, height):
    driver.window.resize(width, height)
    driver.wait_until_idle()


def widen_column(driver, distance):
    """Drag the separator between the timeline and the right column to the left."""
    workspace = driver.workspace
    start = QPoint(workspace.docks[PanelId.TALKERS].x() - 3, 50)
    end = start - QPoint(distance, 0)
    QTest.mousePress(workspace, LEFT_BUTTON, NO_MODIFIER, start)
    QTest.mouseMove(workspace, end)
    driver.wait_until_idle()
    QTest.mouseRelease(workspace, LEFT_BUTTON, NO_MODIFIER, end)
    driver.wait_until_idle()


def customize_layout(driver):
    widen_column(driver, 60)
    driver.click_widget(driver.workspace.docks[PanelId.INSPECTOR].title_bar.close_button)
    driver.show_panel(PanelId.VOICES)
    driver.context.lanes.show_lanes([Lane.PITCH], False)
    driver.context.lanes.set_weights({Lane.WAVEFORM: 3})
    driver.wait_until_idle()


def restart_window(driver):
    driver.close_window()
    driver.open_window()
    driver.trigger_action("example_easy")


def test_controls_have_tooltips_and_accessible_names(example_window):
    for panel_id in MENU_PANELS:
        example_window.show_panel(panel_id)
    example_window.press_keys("F3 F2")
    for control_class in (QAbstractButton, QAbstractSpinBox, QComboBox, QSlider):
        # Qt's internal buttons have an object name, or no subclass.
        controls = [
            control
            for control in example_window.workspace.findChildren(control_class)
            if type(control) is not QAbstractButton and not control.objectName()
        ]
        assert controls
        assert all(control.toolTip() and control.accessibleName() for control in controls)


def test_layout_keys_switch_panels_and_lanes(example_window):
    driver, actions = example_window, example_window.context.actions
    assert actions["layout_inspect"].isChecked()
    for key, name, panel_ids, hidden_lanes in (
        ("Alt+1", "listen", {"talkers"}, {Lane.PITCH}),
        ("Alt+3", "teach", TEACH_PANELS, {*TALKER_WAVEFORM_LANES, Lane.TURNS}),
        ("Alt+2", "inspect", INSPECT_PANELS, set(TALKER_LANES)),
    ):
        driver.press_keys(key)
        assert get_front_panels(driver) == panel_ids
        assert set(Lane) - driver.context.lanes.visible_lanes == hidden_lanes
        checked_names = [n for n in actions if n.startswith("layout_") and actions[n].isChecked()]
        assert checked_names == [f"layout_{name}"]


def test_inspect_layout_follows_window_size(example_window):
    driver, workspace = example_window, example_window.workspace
    table, plot = workspace.item_table, workspace.search_panel.plot
    resize_window(driver, 960, 510)
    assert driver.window.size().toTuple() == (960, 510)
    for size in ((1920, 1040), (1366, 700)):
        resize_window(driver, *size)
        assert table.viewport().height() >= 13 * table.rowHeight(0)
        assert workspace.timeline_area.height() >= 400
        assert plot.width() > 2 * plot.height()
        for area in (table, *(workspace.docks[key].scroll_area for key in INSPECT_PANELS)):
            assert not area.horizontalScrollBar().isVisible()
        assert not workspace.docks[PanelId.SETTINGS].scroll_area.verticalScrollBar().isVisible()


def test_layout_keeps_changes_across_switches_and_runs_until_reset(example_window):
    driver, default_layout = example_window, capture_layout(example_window)
    default_width = driver.workspace.item_table.width()
    customize_layout(driver)
    assert driver.workspace.item_table.width() == default_width + 60
    custom_layout = capture_layout(driver)
    driver.press_keys("Alt+3 Alt+2")
    assert capture_layout(driver) == custom_layout
    driver.press_keys("Alt+3")
    restart_window(driver)
    assert get_front_panels(driver) == TEACH_PANELS
    driver.press_keys("Alt+2")
    assert capture_layout(driver) == custom_layout
    restart_window(driver)
    assert capture_layout(driver) == custom_layout
    driver.trigger_action("reset_layout")
    assert capture_layout(driver) == default_layout


def test_invalid_stored_layout_gives_default(empty_window):
    for key in ("current", "inspect/docks", "inspect/lanes", "inspect/custom_sizes"):
        QSettings().setValue(f"layout/{key}", "invalid")
    empty_window.trigger_action("example_easy")
    assert get_front_panels(empty_window) == INSPECT_PANELS


def test_background_tab_is_built_when_clicked(example_window):
    driver, workspace = example_window, example_window.workspace
    assert workspace.findChildren(Plot) == [workspace.search_panel.plot]
    (tab_bar,) = (bar for bar in workspace.findChildren(QTabBar) if bar.tabText(0) == "Search")
    QTest.mouseClick(tab_bar, LEFT_BUTTON, NO_MODIFIER, tab_bar.tabRect(1).center())
    driver.wait_until_idle()
    assert workspace.population_panel.isVisible() and not workspace.search_panel.isVisible()


@pytest.mark.parametrize("layout_key", ["Alt+1", "Alt+2", "Alt+3"])
def test_menu_opens_and_focuses_each_panel_and_key_closes_it(example_window, layout_key):
    driver, workspace = example_window, example_window.workspace
    driver.press_keys(layout_key)
    for panel_id in MENU_PANELS:
        driver.show_panel(panel_id)
        dock = workspace.docks[panel_id]
        assert dock.scroll_area.widget().isVisible() and workspace.get_focused_dock() is dock
        driver.press_keys("Ctrl+W")
        assert dock.isHidden() and driver.timeline.hasFocus()
    driver.press_keys("Ctrl+W")
    assert "No panel has the focus" in driver.notice_text
    for plot in workspace.findChildren(Plot):
        assert all(plot.plot_item.getAxis(side).labelText for side in ("left", "bottom"))


def test_floating_panel_commits_text_and_returns_to_its_position(example_window):
    driver, dock = example_window, example_window.workspace.docks[PanelId.TALKERS]
    geometry = dock.geometry()
    driver.click_widget(dock.title_bar.float_button)
    assert dock.isFloating()
    driver.press_keys("Alt+1 Alt+2")
    assert dock.isFloating() and dock.isVisible()
    dock.activateWindow()
    driver.wait_until(lambda: QApplication.activeWindow() is dock)
    driver.enter_text(driver.workspace.talkers_panel.name_fields[0], "Ana")
    assert driver.result.talker_names[0] == "Ana" and driver.timeline.hasFocus()
    driver.show_panel(PanelId.TALKERS)
    driver.press_keys("Ctrl+Shift+W")
    assert not dock.isFloating() and dock.geometry().topLeft() == geometry.topLeft()


def test_function_keys_move_focus_between_timeline_and_panels(example_window):
    driver, workspace = example_window, example_window.workspace
    driver.press_keys("F6")
    assert workspace.item_table.hasFocus()
    driver.press_keys("F6")
    assert driver.timeline.hasFocus()
    visited_panels = []
    for key in ["Ctrl+F6"] * 6 + ["Ctrl+Shift+F6"]:
        driver.press_keys(key)
        visited_panels.append(workspace.get_focused_dock().objectName())
    expected_panels = ["talkers", "inspector", "streams", "search", "settings"]
    assert visited_panels == [*expected_panels, "talkers", "settings"]
    driver.press_keys("Alt+1 F6")
    assert workspace.get_focused_dock() is workspace.docks[PanelId.TALKERS]


@pytest.mark.parametrize("layout_key", ["Alt+2", "Alt+3"])
def test_tab_reaches_each_control_panel_by_panel(example_window, layout_key):
    driver, workspace = example_window, example_window.workspace
    driver.press_keys(f"{layout_key} N")
    driver.click_widget(workspace.settings_panel.more_button)
    controls = {
        widget
        for widget in workspace.findChildren(QWidget)
        if widget.isVisible()
        and widget.isEnabled()
        and widget.focusProxy() is None
        and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not workspace.timeline_area.isAncestorOf(widget)
    }
    driver.show_panel(PanelId.TALKERS)
    visited_controls, visited_docks = set(), []
    for _ in controls:
        visited_controls.add(control := QApplication.focusWidget())
        if not isinstance(control, QTabBar):
            visited_docks.append(workspace.get_focused_dock())
        QTest.keyClick(control, Qt.Key.Key_Tab)
    assert visited_controls == controls
    assert visited_docks == sorted(visited_docks, key=visited_docks.index)


@pytest.mark.teach
@pytest.mark.parametrize("lesson_key", ["F2", "F3"])
def test_lesson_leaves_layout_unchanged(example_window, lesson_key):
    driver = example_window
    customize_layout(driver)
    custom_layout = capture_layout(driver)
    driver.press_keys(lesson_key)
    assert Lane.PITCH in driver.context.lanes.visible_lanes
    driver.press_keys("Ctrl+F6 Ctrl+W")
    assert capture_layout(driver) == custom_layout
    driver.press_keys(lesson_key)
    restart_window(driver)
    assert capture_layout(driver) == custom_layout


@pytest.mark.teach
def test_restored_layout_leaves_no_tab_bar_behind(example_window):
    driver = example_window

    def list_tab_bar_rects():
        tab_bars = filter(QTabBar.isVisible, driver.workspace.findChildren(QTabBar))
        return sorted(bar.geometry().getRect() for bar in tab_bars if bar.geometry().right() > 0)

    rects = list_tab_bar_rects()
    for _ in range(2):
        driver.press_keys("F2")
        assert list_tab_bar_rects() == []
        driver.click_widget(driver.workspace.tour_panel.exit_button)
        assert list_tab_bar_rects() == rects
    driver.press_keys("Alt+3 Alt+1 Alt+2")
    assert list_tab_bar_rects() == rects


@pytest.mark.teach
def test_exercise_allows_no_panel_with_answers(example_window):
    driver = example_window
    driver.click_widget(driver.workspace.docks[PanelId.STREAMS].title_bar.float_button)
    driver.press_keys("F3")
    assert get_front_panels(driver) == {PanelId.EXERCISE}
    assert driver.context.lanes.visible_lanes.isdisjoint(ALL_TALKER_LANES)
    actions = driver.context.actions
    assert [key for key in MENU_PANELS if actions[f"panel_{key}"].isEnabled()] == [PanelId.BATCH]
    assert not actions["reset_layout"].isEnabled()
    driver.press_keys("Alt+3 2")
    assert driver.view.exercise_answers is None
    assert driver.view.playback_source == PlaybackSource.TALKER_2


def test_batch_panel_stays_open_across_layouts_but_not_runs(example_window):
    example_window.show_panel(PanelId.BATCH)
    example_window.press_keys("Alt+3")
    assert PanelId.BATCH in get_front_panels(example_window)
    restart_window(example_window)
    assert example_window.workspace.docks[PanelId.BATCH].isHidden()


def test_layout_shows_talker_lanes_that_were_switched_off(example_window):
    example_window.press_keys("T Alt+1")
    assert set(ALL_TALKER_LANES) <= set(example_window.timeline.timeline_geometry.lane_rects)
