"""Corrects the open recording by time and by brush, with real input events."""

import numpy as np
from PySide6.QtCore import QPoint

from cochannel_gui.ui.models.lane_state import Lane
from tests.ui.modal_dialogs import choose_item, click_button, run_modal_dialog


def correct_time(driver, start_seconds, end_seconds, key):
    """Select exactly this time, and press `key`: 5 or 6 for a talker, 7, or 8."""
    driver.selection.select_time(start_seconds, end_seconds)
    driver.timeline.setFocus()
    driver.press_keys(key)


def get_unit_point(driver, seconds, hertz, lane=Lane.COCHLEAGRAM):
    geometry = driver.timeline.timeline_geometry
    return QPoint(round(geometry.seconds_to_x(seconds)), round(geometry.hertz_to_y(hertz, lane)))


def drag_brush(driver, *units, lane=Lane.COCHLEAGRAM):
    """Drag through `units`, each (seconds, hertz). Q or Alt+5, 6 or 8 switches the brush on."""
    driver.drag_mouse(*(get_unit_point(driver, *unit, lane) for unit in units))


def paint_band(driver, low_hertz, high_hertz, talker_name):
    """Paint the selected time between two typed frequencies."""

    def interact(dialog):
        driver.enter_text(dialog.low_field, str(low_hertz), wait=False)
        driver.enter_text(dialog.high_field, str(high_hertz), wait=False)
        choose_item(dialog.talker_box, talker_name)
        click_button(dialog.accept_button)

    run_modal_dialog(driver, "paint_time", interact)


def read_paint(driver):
    """Return the painted talker (frames, channels) of the whole recording, or -1."""
    return np.concatenate([section.copy_painted_talkers() for section in driver.result.sections])


def read_range_states(driver):
    """Return each frame's `LockState` for the whole recording."""
    return np.concatenate([section.copy_range_states() for section in driver.result.sections])
