from PySide6.QtCore import QPoint

from cochannel_gui.palette import ERROR_COLOR, TALKER_SHADES
from cochannel_gui.ui.models.lane_state import Lane
from tests.ui.menu_buttons import choose_from_menu_button
from tests.ui.timeline.helpers import drag_on_widget, find_color, grab_lane, image_to_array


def test_layer_button_switches_layer_and_legend(example_window):
    driver, bar = example_window, example_window.workspace.timeline_area.legend_bar

    def has_swatch(color):
        return find_color(image_to_array(bar.legend.grab().toImage()), color).any()

    assert all(has_swatch(color) for shades in TALKER_SHADES for color in shades)
    choose_from_menu_button(driver, bar.layer_button, "layer_errors")
    assert has_swatch(ERROR_COLOR) and not has_swatch(TALKER_SHADES[0][0])
    driver.press_keys("A B")
    assert bar.layer_button.title == "Result A: Errors"


def test_contrast_follows_slider_and_keys(example_window):
    driver, slider = (
        example_window,
        example_window.workspace.timeline_area.legend_bar.contrast_slider,
    )

    def measure_distance_from_background():
        return abs(
            grab_lane(driver, Lane.COCHLEAGRAM) - driver.timeline.palette().base().color().red()
        ).mean()

    initial_distance, center = measure_distance_from_background(), slider.rect().center()
    drag_on_widget(slider, center, center + QPoint(200, 0))
    assert driver.timeline.display.dynamic_range == 20
    assert measure_distance_from_background() < 0.7 * initial_distance
    driver.press_keys("Ctrl+] Ctrl+[")
    assert driver.timeline.display.dynamic_range == -slider.value() == 25
