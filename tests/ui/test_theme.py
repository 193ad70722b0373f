import pytest
from PySide6.QtWidgets import QApplication

from cochannel_gui.ui.widgets.segmented_control import SegmentedControl

pytestmark = pytest.mark.teach


def test_dark_theme_and_presentation_mode_fit_small_screen(example_window):
    driver = example_window
    light_image, line_height = driver.grab_timeline(), driver.timeline.fontMetrics().height()
    driver.press_keys("Ctrl+D")
    dark_image = driver.grab_timeline()
    assert dark_image.pixelColor(2, 2).lightness() < 80 < light_image.pixelColor(2, 2).lightness()
    driver.press_keys("F11 F2")
    assert driver.timeline.fontMetrics().height() > 1.25 * line_height
    for _ in driver.workspace.tour_panel.steps[1:]:
        driver.click_widget(driver.workspace.tour_panel.next_button)
        minimum_size = driver.window.minimumSizeHint()
        assert minimum_size.width() <= 1366 and minimum_size.height() <= 730


def test_icons_and_style_sheets_follow_theme_switch(example_window):
    icon = example_window.context.actions["stop_search"].icon()
    control = example_window.window.findChild(SegmentedControl)
    for _ in range(2):
        example_window.press_keys("Ctrl+D")
        palette = QApplication.palette()
        assert icon.pixmap(20).toImage().pixelColor(10, 10).rgb() == palette.text().color().rgb()
        background = control.grab().toImage().pixelColor(control.width() // 2, 1)
        assert background.rgb() == palette.base().color().rgb()
