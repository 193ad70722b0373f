import pytest
from PySide6.QtGui import QGuiApplication

from cochannel_gui.ui.panels.panel_id import PanelId
from tests.ui.corrections import correct_time


def test_summary_follows_corrections_and_undoable_shortest_pause(example_window):
    driver, panel = example_window, example_window.workspace.turns_panel
    driver.document.set_talker_names(("<b>Ana", "Ben"))
    for times, key in (((0, 9), "7"), ((0.1, 0.5), "5"), ((0.9, 1.2), "5"), ((1.5, 1.8), "6")):
        correct_time(driver, *times, key)
    driver.show_panel(PanelId.TURNS)
    driver.enter_text(panel.pause_field, "0,2")
    driver.click_widget(panel.copy_button)
    assert QGuiApplication.clipboard().text().splitlines() == [
        "<b>Ana: 0.7 s (70%) in 2 turns",
        "Ben: 0.3 s (30%) in 1 turn",
        "Both: 0.0 s in 0 overlaps",
        "1 change of turn (1 gap, 0 overlaps), median gap 0.30 s",
        "Shortest pause: 0.20 s",
    ]
    driver.enter_text(panel.pause_field, "0.3")
    driver.enter_text(panel.pause_field, "11")
    assert "from 0 to 10" in driver.notice_text and driver.result.shortest_pause_seconds == 0.3
    driver.press_keys("Ctrl+Z")
    assert panel.pause_field.value() == driver.result.shortest_pause_seconds == 0.2


@pytest.mark.parametrize("layout_key", ["Alt+1", "Alt+2", "Alt+3"])
def test_panel_fits_each_layout(example_window, layout_key):
    driver = example_window
    driver.press_keys(layout_key)
    driver.show_panel(PanelId.TURNS)
    area = driver.workspace.docks[PanelId.TURNS].scroll_area
    assert not area.horizontalScrollBar().isVisible() and not area.verticalScrollBar().isVisible()


@pytest.mark.parametrize("layout_key", ["Alt+1", "Alt+2", "Alt+3"])
def test_panel_opens_in_layout_that_was_stored_without_it(example_window, layout_key):
    driver = example_window
    driver.press_keys(layout_key)
    driver.workspace.removeDockWidget(driver.workspace.docks[PanelId.TURNS])
    driver.workspace.docks[PanelId.TURNS].setParent(None)
    driver.close_window()
    driver.open_window()
    driver.trigger_action("example_easy")
    driver.show_panel(PanelId.TURNS)
    dock = driver.workspace.docks[PanelId.TURNS]
    assert dock.is_in_front and driver.workspace.tabifiedDockWidgets(dock)
    assert driver.workspace.rect().contains(dock.geometry())
