"""Draws the brush's outline, and the stroke in progress."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from cochannel_gui.auditory.filterbank import FRAME_RATE, find_nearest_channels
from cochannel_gui.palette import NEUTRAL_COLOR, TALKER_COLORS
from cochannel_gui.ui.models.brush import Brush
from cochannel_gui.ui.models.lane_state import TALKER_LANES, Lane
from cochannel_gui.ui.timeline.geometry import TimelineGeometry
from cochannel_gui.ui.timeline.painter import with_alpha
from cochannel_gui.utils.arrays import Bools

BRUSH_LANES = (Lane.COCHLEAGRAM, *TALKER_LANES)
_PREVIEW_ALPHA = 170


def _draw_mask(
    painter: QPainter, geometry: TimelineGeometry, lane: Lane, mask: Bools, color: QColor
) -> None:
    """Fill the visible units of `mask` (frames, channels), which spans the recording."""
    rect = geometry.lane_rects[lane]
    width, height = (max(round(length), 1) for length in (rect.width(), rect.height()))
    times = geometry.start_seconds + geometry.duration_seconds * (np.arange(width) + 0.5) / width
    row_hertz = geometry.axes[lane].fraction_to_hertz(1 - (np.arange(height) + 0.5) / height)
    columns = mask.take((times * FRAME_RATE).round().astype(int), axis=0, mode="clip")
    pixels = np.ascontiguousarray(columns.T[find_nearest_channels(row_hertz)])
    image = QImage(pixels.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable([0, color.rgba()])
    painter.drawImage(rect, image)


def draw_brush(
    painter: QPainter, geometry: TimelineGeometry, brush: Brush, outline_color: QColor
) -> None:
    """Draw the stroke in every cochleagram lane, and the outline in the lane under the pointer."""
    color = (*TALKER_COLORS, NEUTRAL_COLOR)[brush.talker_index]
    for lane in filter(geometry.lane_rects.__contains__, BRUSH_LANES):
        painter.save()
        painter.setClipRect(rect := geometry.lane_rects[lane])
        if brush.stroke:
            _draw_mask(
                painter, geometry, lane, brush.stroke.mask, with_alpha(color, _PREVIEW_ALPHA)
            )
        if brush.position and rect.contains(brush.position):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for pen, margin in ((QPen(QColor(color), 2), 0), (QPen(outline_color, 1), 1.5)):
                painter.setPen(pen)
                radius = brush.diameter / 2 + margin
                painter.drawEllipse(brush.position, radius, radius)
        painter.restore()
