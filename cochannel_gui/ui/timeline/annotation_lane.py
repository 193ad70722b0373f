"""Draws the annotation tiers, and finds the label at a pixel."""

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.palette import NEUTRAL_COLOR, TALKER_COLORS
from cochannel_gui.ui.models.tier_state import TierState
from cochannel_gui.ui.timeline.geometry import TimelineGeometry
from cochannel_gui.ui.timeline.painter import ALIGN_LEFT, TimelinePainter, elide_line, with_alpha

HIT_RADIUS_PIXELS = 4
_TEXT_INDENT_PIXELS = 3
_MIN_MEAN_LABEL_PIXELS = 5  # more crowded labels are drawn as bars, without edges or text


def find_label(
    geometry: TimelineGeometry, metrics: QFontMetrics, tier: Tier, x: float
) -> Annotation | None:
    """Return the interval at `x`, or the point whose line or text is there."""
    if not tier.is_point_tier:
        seconds = geometry.x_to_seconds(x)
        return next(reversed(tier.find_annotations(seconds, seconds)), None)
    end = geometry.x_to_seconds(x + HIT_RADIUS_PIXELS)
    for point in tier.find_annotations(geometry.start_seconds, end)[-1:]:
        width = metrics.horizontalAdvance(point.text) + _TEXT_INDENT_PIXELS
        if x <= geometry.seconds_to_x(point.start) + width:
            return point
    return None


def _draw_labels(
    canvas: TimelinePainter, tier_index: int, labels: tuple[Annotation, ...], color: str
) -> None:
    painter, geometry = canvas.painter, canvas.geometry
    rects = [geometry.get_label_rect(tier_index, label.start, label.end) for label in labels]
    fill_color, metrics = with_alpha(color, 70), painter.fontMetrics()
    painter.setPen(canvas.foreground)
    for index, (label, rect) in enumerate(zip(labels, rects, strict=True)):
        if label.is_point:  # its text extends to the next point
            is_last = index == len(rects) - 1
            rect.setRight(geometry.plot_rect.right() if is_last else rects[index + 1].left())
        else:
            painter.fillRect(rect, fill_color)
        text_rect = rect.adjusted(_TEXT_INDENT_PIXELS, 0, -1, 0)
        if (width := text_rect.width()) > canvas.line_height / 3:
            # In a narrow label an ellipsis would replace all the text, so that is clipped instead.
            text = elide_line(metrics, label.text, max(width, 3 * canvas.line_height))
            painter.drawText(text_rect, ALIGN_LEFT, text)
    edges = {edge for label in labels for edge in label[:2]}
    _draw_edges(canvas, tier_index, sorted(edges), QPen(QColor(color), 1 + labels[0].is_point))


def _draw_edges(canvas: TimelinePainter, tier_index: int, times: list[float], pen: QPen) -> None:
    rects = (canvas.geometry.get_label_rect(tier_index, time, time) for time in times)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    canvas.painter.setPen(pen)
    canvas.painter.drawLines([QLineF(rect.topLeft(), rect.bottomLeft()) for rect in rects])


def draw_tiers(canvas: TimelinePainter, tiers: tuple[Tier, ...]) -> None:
    """Draw a row for each visible tier, in its talker's color if it is tied to one."""
    painter, geometry = canvas.painter, canvas.geometry
    time_range = geometry.start_seconds, geometry.end_seconds
    max_count = geometry.plot_rect.width() / _MIN_MEAN_LABEL_PIXELS
    for index, row_rect in geometry.tier_rects.items():
        tier, color = tiers[index], NEUTRAL_COLOR
        if tier.talker_index is not None:
            color = canvas.scheme.convert_color(TALKER_COLORS[tier.talker_index])
        painter.fillRect(row_rect, canvas.background)
        painter.setClipRect(row_rect)
        if len(labels := tier.find_annotations(*time_range)) > max_count:
            for bar in canvas.list_bars(tier.times, row_rect):
                painter.fillRect(bar, with_alpha(color, 130))
        elif labels:
            _draw_labels(canvas, index, labels, color)
        if len(boundaries := tier.boundaries[tier.find_boundary_slice(*time_range)]) <= max_count:
            _draw_edges(canvas, index, list(boundaries), QPen(QColor(color)))
        painter.setClipping(False)


def draw_selected_label(
    painter: QPainter, geometry: TimelineGeometry, state: TierState, color: QColor
) -> None:
    """Outline the selected label, if its tier is visible."""
    if (label := state.label) and state.active_index in geometry.tier_rects:
        rect = geometry.get_label_rect(state.active_index, label.start, label.end)
        painter.setClipRect(geometry.plot_rect)
        painter.setPen(QPen(color, 2))
        painter.drawRect(rect.adjusted(0, 1, 0, -1))
