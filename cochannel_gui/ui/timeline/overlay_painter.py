"""Draws what changes without the lanes: the selected time, the cursor and the playhead."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.models.view_state import Layer
from cochannel_gui.ui.timeline.brush_painter import draw_brush
from cochannel_gui.ui.timeline.geometry import TimelineGeometry
from cochannel_gui.ui.timeline.painter import build_polyline, with_alpha


def draw_time_markers(
    painter: QPainter, geometry: TimelineGeometry, context: AppContext, color: QColor
) -> None:
    """Draw the selected time, the cursor and the playhead across the plot."""
    rect, selection = geometry.plot_rect, context.selection

    def get_x(seconds: float) -> float:
        return float(min(max(geometry.seconds_to_x(seconds), rect.left() - 3), rect.right() + 3))

    def draw_marker(seconds: float, pen: QPen) -> None:
        painter.setPen(pen)
        painter.drawLine(QLineF(get_x(seconds), rect.top(), get_x(seconds), rect.bottom()))

    painter.setClipRect(rect)
    if selection.time_range:
        left, right = map(get_x, selection.time_range)
        painter.fillRect(
            QRectF(left, rect.top(), right - left, rect.height()), with_alpha(color, 34)
        )
        for seconds in selection.time_range:
            draw_marker(seconds, QPen(color))
    else:
        draw_marker(selection.cursor_seconds, QPen(color, 1, Qt.PenStyle.DashLine))
    if context.player.is_playing:
        draw_marker(context.player.position_seconds, QPen(color, 2))


def draw_lane_markers(
    painter: QPainter,
    geometry: TimelineGeometry,
    context: AppContext,
    color: QColor,
    stroke: Mapping[int, float],
) -> None:
    """Draw the brush, the highlighted channel, and `stroke`: a pitch in Hz by frame."""
    draw_brush(painter, geometry, context.brush, color)
    view, rect = context.view, geometry.lane_rects.get(Lane.COCHLEAGRAM)
    painter.setPen(QPen(color, 2))
    if rect and view.channel_index is not None and view.layer == Layer.ENERGY:
        y = geometry.channel_to_y(view.channel_index)
        painter.setClipRect(rect)
        painter.drawLine(QLineF(rect.left(), y, rect.right(), y))
    if stroke and Lane.PITCH in geometry.lane_rects:
        frames, pitch = np.array(sorted(stroke.items())).T
        painter.setClipRect(geometry.plot_rect)
        points = np.column_stack([geometry.frame_to_x(frames), geometry.pitch_to_y(pitch)])
        painter.drawPolyline(build_polyline(points))
