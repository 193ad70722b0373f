"""Input events and pixel access for the tests of the timeline."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cochannel_gui.ui.timeline.stream_labels import lay_out_stream_labels
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER


def turn_wheel(widget, point, step_count, modifier=NO_MODIFIER):
    point, delta, phase = QPointF(point), QPoint(0, 120 * step_count), Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(
        point, point, QPoint(), delta, Qt.MouseButton.NoButton, modifier, phase, False
    )
    QApplication.sendEvent(widget, event)


def drag_on_widget(widget, start, end):
    QTest.mousePress(widget, LEFT_BUTTON, NO_MODIFIER, start)
    QTest.mouseMove(widget, end)
    QTest.mouseRelease(widget, LEFT_BUTTON, NO_MODIFIER, end)


def get_lane_rects(driver):
    return driver.timeline.timeline_geometry.lane_rects


def list_stream_labels(driver):
    timeline = driver.timeline
    return lay_out_stream_labels(timeline.scene, timeline.timeline_geometry, timeline.fontMetrics())


def image_to_array(image):
    """Return a copy of the pixels as int (rows, columns, RGB)."""
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return pixels[..., :3].astype(int)


def grab_lane(driver, lane):
    return image_to_array(driver.grab_timeline().copy(get_lane_rects(driver)[lane].toRect()))


def find_color(pixels, color):
    """Return true for each pixel that has exactly `color`."""
    return (pixels == QColor(color).getRgb()[:3]).all(axis=-1)
