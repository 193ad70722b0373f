"""Drives the laboratory's window with real input events."""

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER

LOOP_LENGTH = 4 * 16000


class LaboratoryDriver:
    """Opens the laboratory from the window of `main`, which is a `Driver`."""

    def __init__(self, main):
        self.main, self.audio_backend = main, main.audio_backend
        main.press_keys("F4")
        self.window = main.window.laboratory
        self.context, self.model = self.window.context, self.window.model
        self.plot = self.window.auditory_panel.correlogram_plot
        self.wait_until_idle()

    def wait_until_idle(self):
        window = self.window
        self.main.wait_until(
            lambda: (
                not (window.isVisible() and window.timeline.is_outdated)
                and not window.auditory_panel.refresh_timer.isActive()
            )
        )
        self.main.wait_until_idle()

    def press_keys(self, keys):
        """Press each of the space-separated `keys` in the laboratory."""
        self.window.activateWindow()
        self.main.wait_until(self.window.isActiveWindow)
        for key in keys.split():
            QTest.keySequence(QApplication.focusWidget(), QKeySequence(key))
        self.wait_until_idle()

    def drag_slider(self, keyword, fraction):
        """Drag the handle of a parameter's slider to about `fraction` of its length."""
        slider = self.window.page.sliders[keyword]
        start, end = (
            QPoint(round(8 + position * (slider.width() - 16)), slider.height() // 2)
            for position in (slider.value() / slider.maximum(), fraction)
        )
        QTest.mousePress(slider, LEFT_BUTTON, NO_MODIFIER, start)
        QTest.mouseMove(slider, end)
        QTest.mouseRelease(slider, LEFT_BUTTON, NO_MODIFIER, end)
        self.wait_until_idle()

    def count_output_samples(self):
        return sum(map(len, self.audio_backend.output_blocks))

    def capture_loop(self, loop_length=LOOP_LENGTH):
        """Return the next whole loop that the device receives from the playback in progress."""
        self.main.wait_until(self.count_output_samples)
        start = (self.count_output_samples() // loop_length + 2) * loop_length
        self.main.wait_until(lambda: self.count_output_samples() >= start + loop_length)
        return self.audio_backend.output_samples[start : start + loop_length].astype(np.float64)
