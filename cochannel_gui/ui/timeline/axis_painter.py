"""Draws the ticks of the time axis and of the lanes' frequency axes."""

import math

from PySide6.QtCore import QLineF, QRectF, Qt

from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.axis import choose_ticks
from cochannel_gui.ui.timeline.painter import TimelinePainter, elide_line
from cochannel_gui.ui.widgets.formatting import format_time

TICK_LABEL_WIDTH = 2.6  # in line heights, to the left of the lanes
_ALIGN_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_TIME_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600)
_MIN_TICK_DISTANCE = 1.45  # in line heights


def draw_frequency_axis(canvas: TimelinePainter, lane: Lane) -> None:
    """Draw the ticks to the left of `lane`, labeled in Hz."""
    geometry, painter, line_height = canvas.geometry, canvas.painter, canvas.line_height
    rect, margin = geometry.lane_rects[lane], 0.4 * line_height
    painter.setPen(canvas.foreground)
    for hertz in choose_ticks(
        geometry.axes[lane], _MIN_TICK_DISTANCE * line_height / rect.height()
    ):
        y = float(geometry.hertz_to_y(hertz, lane))
        text_y = min(max(y, rect.top() + margin), rect.bottom() - margin)
        painter.drawLine(QLineF(rect.left() - 3, y, rect.left() - 1, y))
        text_rect = QRectF(0, text_y - line_height / 2, rect.left() - 5, line_height)
        painter.drawText(text_rect, _ALIGN_RIGHT, str(hertz))


def draw_row_name(canvas: TimelinePainter, name: str, row_rect: QRectF) -> None:
    """Draw `name` in the margin to the left of `row_rect`."""
    rect = QRectF(0, row_rect.top(), row_rect.left() - 5, row_rect.height())
    text = elide_line(canvas.painter.fontMetrics(), name, rect.width())
    canvas.painter.drawText(rect, _ALIGN_RIGHT | Qt.TextFlag.TextDontClip, text)


def draw_time_axis(canvas: TimelinePainter) -> None:
    """Draw the ticks below the lanes, labeled in seconds."""
    geometry, painter, line_height = canvas.geometry, canvas.painter, canvas.line_height
    rect = geometry.plot_rect
    text_top = rect.bottom() + 4
    painter.setPen(canvas.foreground)
    min_step = geometry.duration_seconds * 4.5 * line_height / rect.width()
    step = next((step for step in _TIME_STEPS if step >= min_step), _TIME_STEPS[-1])
    for tick in range(
        math.ceil(geometry.start_seconds / step), int(geometry.end_seconds / step) + 1
    ):
        x, text = (
            geometry.seconds_to_x(tick * step),
            format_time(tick * step, (step < 1) + (step < 0.1)),
        )
        painter.drawLine(QLineF(x, rect.bottom() + 1, x, text_top))
        if x + painter.fontMetrics().horizontalAdvance(text) / 2 < rect.right() + 5:
            text_rect = QRectF(x - 60, text_top, 120, line_height)
            painter.drawText(text_rect, Qt.AlignmentFlag.AlignCenter, text)
