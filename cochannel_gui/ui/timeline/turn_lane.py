"""Draws each talker's turns as a row of bars, and the overlaps between the two rows."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from cochannel_gui.core.turns import Turn
from cochannel_gui.palette import TALKER_COLORS
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.axis_painter import draw_row_name
from cochannel_gui.ui.timeline.geometry import TimelineGeometry
from cochannel_gui.ui.timeline.painter import TimelinePainter
from cochannel_gui.ui.timeline.scene import Scene

_MIN_OUTLINED_OVERLAP_PIXELS = 4  # a narrower outline would cover the bars


def find_turn(scene: Scene, geometry: TimelineGeometry, point: QPointF) -> Turn | None:
    """Return the turn that is drawn at `point`, if any."""
    if geometry.find_lane(point) != Lane.TURNS or not scene.shows_turns:
        return None
    talker_index = int(point.y() > geometry.lane_rects[Lane.TURNS].center().y())
    times, seconds = scene.turns.talker_times[talker_index], geometry.x_to_seconds(point.x())
    matches = times[(times[:, 0] <= seconds) & (seconds <= times[:, 1])].tolist()
    return next((Turn(start, end, talker_index) for start, end in matches), None)


def _draw_row_names(canvas: TimelinePainter, names: tuple[str, str], lane_rect: QRectF) -> None:
    """The talkers' numbers replace names that do not fit in the left margin."""
    height = lane_rect.height() / 2
    if height < 0.7 * canvas.line_height:
        return
    if max(map(canvas.painter.fontMetrics().horizontalAdvance, names)) > lane_rect.left() - 7:
        names = "1", "2"
    for index, name in enumerate(names):
        draw_row_name(canvas, name, lane_rect.adjusted(0, index * height, 0, (index - 1) * height))


def draw_turns(canvas: TimelinePainter, scene: Scene) -> None:
    """Draw the turns lane. An overlap is a box around both rows, with a bar that joins them."""
    painter, lane_rect = canvas.painter, canvas.geometry.lane_rects[Lane.TURNS]
    painter.fillRect(lane_rect, canvas.background)
    if not scene.shows_turns:
        canvas.draw_caption(Lane.TURNS, "Hidden with the grouping", Qt.AlignmentFlag.AlignCenter)
        return
    rect = lane_rect.adjusted(0, 1, 0, -2)
    row_height = round(0.4 * rect.height())
    inset = rect.height() - row_height
    row_rects = rect.adjusted(0, 0, 0, -inset), rect.adjusted(0, inset, 0, 0)
    for times, row_rect, color in zip(
        scene.turns.talker_times, row_rects, TALKER_COLORS, strict=True
    ):
        fill_color = QColor(scene.scheme.convert_color(color))
        for bar in canvas.list_bars(times, row_rect):
            painter.fillRect(bar, fill_color)
    painter.setPen(canvas.foreground)
    for box in canvas.list_bars(scene.turns.overlap_times, rect):
        painter.fillRect(box.adjusted(0, row_height, 0, -row_height), canvas.foreground)
        if box.width() >= _MIN_OUTLINED_OVERLAP_PIXELS:
            painter.drawRect(box)
    _draw_row_names(canvas, scene.separation.talker_names, lane_rect)
