"""Marks the times that the user gave to a talker, and strikes out those that are not speech."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen

from cochannel_gui.edits.corrections import FrameRange, list_ranges
from cochannel_gui.palette import NEUTRAL_COLOR, TALKER_COLORS
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.ui.models.lane_state import ALL_TALKER_LANES, Lane
from cochannel_gui.ui.timeline.geometry import TimelineGeometry
from cochannel_gui.ui.timeline.painter import TimelinePainter, with_alpha
from cochannel_gui.ui.timeline.scene import Scene

_RANGE_COLORS = (*TALKER_COLORS, NEUTRAL_COLOR)  # by `LockState`
_STRUCK_LANES = (Lane.WAVEFORM, Lane.COCHLEAGRAM, Lane.PITCH, *ALL_TALKER_LANES)
_BAR_HEIGHT = 0.3  # in line heights
_HATCH_ALPHA = 150
_MIN_EDGED_RANGE_PIXELS = 12  # the edges of narrower ranges would hide the cochleagram


def list_range_rects(
    geometry: TimelineGeometry, band: QRectF, ranges: Sequence[FrameRange], state: LockState
) -> list[QRectF]:
    """Return the part of `band`, at least one pixel wide, of each of `ranges` with `state`."""
    rects = []
    for start, stop, range_state in ranges:
        if range_state == state:
            left = max(geometry.frame_to_x(start - 0.5), band.left() - 2)
            right = min(geometry.frame_to_x(stop - 0.5), band.right() + 2)
            if left < right:
                rects.append(QRectF(left, band.top(), max(right - left, 1), band.height()))
    return rects


def fill_rects(painter: QPainter, rects: Sequence[QRectF], brush: QBrush | QColor) -> None:
    """Fill `rects` without an outline. A pattern scales with the painter, as in a figure."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.NonCosmeticBrushPatterns)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRects(rects)
    painter.restore()


def create_hatch_brush(color: QColor | str) -> QBrush:
    """Create the brush that strikes out time that is not speech."""
    return QBrush(with_alpha(color, _HATCH_ALPHA), Qt.BrushStyle.BDiagPattern)


def create_crosshatch_brush(color: QColor) -> QBrush:
    """Create the brush that marks a mistake in the exercise."""
    return QBrush(color, Qt.BrushStyle.DiagCrossPattern)


def _draw_brackets(canvas: TimelinePainter, rects: Sequence[QRectF], color: QColor) -> None:
    """Draw a bar along the top of each of `rects`, and a line down both its sides."""
    bar_height = round(_BAR_HEIGHT * canvas.line_height)
    bars = [QRectF(rect.left(), rect.top(), rect.width(), bar_height) for rect in rects]
    fill_rects(canvas.painter, bars, color)
    canvas.painter.setPen(QPen(color))
    for rect in rects:
        if rect.width() >= _MIN_EDGED_RANGE_PIXELS:
            for x in (rect.left(), rect.right() - 1):
                canvas.painter.drawLine(QLineF(x, rect.top(), x, rect.bottom()))


def draw_ranges(canvas: TimelinePainter, scene: Scene) -> None:
    """Draw the visible ranges over the lanes."""
    painter, geometry = canvas.painter, canvas.geometry
    ranges = list_ranges(scene.separation, scene.section_indices)
    for lane, rect in geometry.lane_rects.items():
        if not ranges or lane not in _STRUCK_LANES:
            continue
        painter.save()
        painter.setClipRect(rect)
        struck_rects = list_range_rects(geometry, rect, ranges, LockState.DISCARDED)
        fill_rects(painter, struck_rects, create_hatch_brush(canvas.foreground))
        if lane == Lane.COCHLEAGRAM:
            for state, color in enumerate(map(scene.scheme.convert_color, _RANGE_COLORS)):
                rects = list_range_rects(geometry, rect, ranges, LockState(state))
                _draw_brackets(canvas, rects, QColor(color))
        painter.restore()
