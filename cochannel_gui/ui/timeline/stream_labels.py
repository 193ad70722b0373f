"""Lays out and draws the streams' numbers on the cochleagram."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics

from cochannel_gui.edits.items import Item
from cochannel_gui.palette import BACKGROUND_COLORS, ERROR_COLOR
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.geometry import TimelineGeometry
from cochannel_gui.ui.timeline.label_anchors import get_label_anchors
from cochannel_gui.ui.timeline.layers import LAYER_SPECS, MISTAKE_MARK, list_stream_colors
from cochannel_gui.ui.timeline.painter import TimelinePainter
from cochannel_gui.ui.timeline.scene import Scene
from cochannel_gui.utils.arrays import Floats

_MAX_VIEW_SECONDS = 8
_MAX_EXERCISE_VIEW_SECONDS = 20  # only one section has labels then
_MAX_COVERED_FRACTION = 0.25  # of the lane; beyond it, only the exercise has labels
_PADDING_PIXELS = 2
_SWATCH_PIXELS = 5  # the width of the stream's color, at the left of its label
_MAX_SHIFT_ROWS = 4  # between an anchor and a label that fits on none of its anchors


class StreamLabel(NamedTuple):
    """A stream's number. `anchor` is in the stream, and usually within `rect`."""

    item: Item
    text: str
    rect: QRectF
    anchor: QPointF


def _iter_visible_anchors(
    scene: Scene, geometry: TimelineGeometry
) -> Iterator[tuple[Item, Floats]]:
    """Yield each active stream that has visible anchors, with their pixels (anchors, 2)."""
    answers, rect = scene.options.exercise_answers, geometry.lane_rects[Lane.COCHLEAGRAM]
    for section_index in scene.section_indices:
        if answers and answers.section_index != section_index:
            continue
        section = scene.separation.sections[section_index]
        stream_indices, frames, channels = get_label_anchors(section)
        x, y = geometry.frame_to_x(frames + float(section.start)), geometry.channel_to_y(channels)
        is_visible = (x >= rect.left()) & (x <= rect.right()) & section.is_active[stream_indices]
        is_visible &= (y >= rect.top() - 1) & (y <= rect.bottom() + 1)
        indices, starts = np.unique(stream_indices[is_visible], return_index=True)
        groups = np.split(np.column_stack([x, y])[is_visible], starts)[1:]
        for index, points in zip(indices.tolist(), groups, strict=True):
            yield Item(section_index, index), points


def _find_free_rect(
    points: Floats, size: QSizeF, bounds: QRectF, occupied: list[QRectF]
) -> tuple[QRectF, QPointF] | None:
    """Return a rectangle in `bounds` that meets none of `occupied`, and its anchor."""
    width, height = size.width(), size.height()
    shifts = (sign * rows for rows in range(1, _MAX_SHIFT_ROWS + 1) for sign in (-1, 1))
    for point, shift in chain(((p, 0) for p in points), ((points[0], s) for s in shifts)):
        x, y = point.tolist()
        left = min(max(x - width / 2, bounds.left()), bounds.right() - width - 1)
        top = min(max(y + (shift - 0.5) * height, bounds.top()), bounds.bottom() - height - 1)
        rect = QRectF(round(left), round(top), width, height)
        if not any(map(rect.adjusted(-2, -2, 2, 2).intersects, occupied)):
            return rect, QPointF(x, y)
    return None


def _format_label(scene: Scene, item: Item) -> str:
    answers, name = scene.options.exercise_answers, item.get_name(scene.separation)
    return f"{MISTAKE_MARK} {name}" if answers and item.index in answers.mistake_indices else name


def lay_out_stream_labels(
    scene: Scene, geometry: TimelineGeometry, metrics: QFontMetrics
) -> list[StreamLabel]:
    """Return labels that do not overlap. There are none where they would hide the streams."""
    answers, bounds = scene.options.exercise_answers, geometry.lane_rects.get(Lane.COCHLEAGRAM)
    max_seconds = _MAX_EXERCISE_VIEW_SECONDS if answers else _MAX_VIEW_SECONDS
    is_numbered = LAYER_SPECS[scene.options.layer].is_numbered
    if not (is_numbered and bounds and geometry.duration_seconds < max_seconds):
        return []
    # The streams with the fewest anchors choose first.
    streams = sorted(_iter_visible_anchors(scene, geometry), key=lambda pair: len(pair[1]))
    texts = [_format_label(scene, item) for item, _ in streams]
    widths = [_SWATCH_PIXELS + metrics.horizontalAdvance(t) + 2 * _PADDING_PIXELS for t in texts]
    max_area = _MAX_COVERED_FRACTION * bounds.width() * bounds.height()
    if not answers and sum(widths) * metrics.height() > max_area:
        return []
    labels: list[StreamLabel] = []
    occupied: list[QRectF] = []
    for (item, points), text, width in zip(streams, texts, widths, strict=True):
        size = QSizeF(width, metrics.height())
        if position := _find_free_rect(points, size, bounds, occupied):
            labels.append(StreamLabel(item, text, *position))
            occupied.append(position[0])
    return labels


def draw_stream_labels(canvas: TimelinePainter, scene: Scene) -> None:
    """Draw the labels. Those of the selected streams are inverted, and mistakes are purple."""
    painter, selected_items = canvas.painter, set(scene.selected_items)
    labels = lay_out_stream_labels(scene, canvas.geometry, painter.fontMetrics())
    colors_by_section = {
        index: list_stream_colors(scene.separation, index, scene.options)
        for index in {label.item.section_index for label in labels}
    }
    painter.save()
    for item, text, rect, anchor in labels:
        text_color, fill_color = canvas.foreground, canvas.background
        if item in selected_items:
            text_color, fill_color = fill_color, text_color
        elif text.startswith(MISTAKE_MARK):
            text_color = QColor(BACKGROUND_COLORS[0])
            fill_color = QColor(scene.scheme.convert_color(ERROR_COLOR))
        painter.setPen(canvas.foreground)
        if not rect.contains(anchor):
            painter.drawLine(QLineF(rect.center(), anchor))
        painter.setBrush(fill_color)
        painter.drawRect(rect)
        color = scene.scheme.convert_color(colors_by_section[item.section_index][item.index])
        painter.fillRect(rect.adjusted(1, 1, _SWATCH_PIXELS + 1 - rect.width(), 0), QColor(color))
        painter.setPen(text_color)
        painter.drawText(
            rect.adjusted(_SWATCH_PIXELS + 1, 1, 0, 0), Qt.AlignmentFlag.AlignCenter, text
        )
    painter.restore()
