import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from cochannel_gui.ui.models.playback_settings import SPEEDS
from cochannel_gui.ui.panels.transport_controls import Clock, SpeedBox, VolumeSlider
from cochannel_gui.ui.widgets.formatting import parse_time
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER


def test_clock_shows_playhead_or_else_cursor(example_window):
    driver, clock = example_window, example_window.window.findChild(Clock)
    size = clock.size()
    driver.select_time(0.5, 1.5)
    cursor_text = f"00:{driver.selection.cursor_seconds:06.3f}"
    assert clock.text() == cursor_text
    driver.press_keys("L Space")
    driver.wait_until(lambda: parse_time(clock.text()) > 0.6)
    driver.press_keys("Space")
    driver.wait_until_playback_ends()
    assert (clock.text(), clock.size()) == (cursor_text, size)


def test_speed_box_and_keys_set_speed(example_window):
    driver, box = example_window, example_window.window.findChild(SpeedBox)
    normal_length = len(driver.capture_playback("0"))
    driver.click_widget(box)
    view = box.view()
    point = view.visualRect(box.model().index(0, 0)).center()

    def click_first_entry():
        """Qt ignores a release soon after the popup opens, as part of a double click."""
        QTest.mouseClick(view.viewport(), LEFT_BUTTON, NO_MODIFIER, point)
        return not view.isVisible()

    driver.wait_until(click_first_entry)
    assert driver.window.focusWidget() is driver.timeline
    assert len(driver.capture_output("< Space")) / normal_length == pytest.approx(2, abs=0.1)
    driver.press_keys("> " * len(SPEEDS))
    assert box.currentText() == "1.5×"


def test_volume_slider_and_keys_set_level(example_window):
    driver, slider = example_window, example_window.window.findChild(VolumeSlider)
    samples = driver.capture_playback("0")
    assert np.allclose(driver.capture_playback("F8 " * 6 + "F9"), samples / 4)
    assert slider.value() == 50
    assert not driver.capture_playback("Shift+M").any()
    QTest.mouseClick(slider, LEFT_BUTTON, NO_MODIFIER, QPoint(slider.width() - 3, 8))
    assert driver.window.focusWidget() is driver.timeline
    assert samples.std() / 4 < driver.capture_playback("0").std()
