"""What the mouse does between the lanes and on their axes: resize, zoom and scroll."""

from itertools import pairwise
from typing import override

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.geometry import LANE_GAP_PIXELS
from cochannel_gui.ui.timeline.mouse_handler import count_wheel_steps
from cochannel_gui.ui.timeline.widget import Timeline

type Boundary = tuple[Lane, Lane]  # the lanes above and below
_GRIP_RADIUS_PIXELS = 3


class LaneMouseHandler(QObject):
    """An event filter on the timeline, and on the headers, which share its y coordinates.

    It must be created after the `MouseHandler`, so that it sees each event first.
    """

    def __init__(self, context: AppContext, timeline: Timeline, headers: QWidget) -> None:
        super().__init__(timeline)
        self._context, self._timeline = context, timeline
        self._dragged: Boundary | Lane | None = None  # a lane stands for its axis
        self._previous_y = 0.0
        for widget in (timeline, headers):
            widget.setMouseTracking(True)
            widget.installEventFilter(self)
        context.view.changed.connect(lambda: self._update_cursor(timeline, None))

    def _find_target(self, widget: QWidget, point: QPointF) -> Boundary | Lane | None:
        geometry = self._timeline.timeline_geometry
        rects = geometry.lane_rects
        for upper, lower in pairwise(lane for lane in rects if lane != Lane.ANNOTATIONS):
            if abs(rects[upper].bottom() + LANE_GAP_PIXELS / 2 - point.y()) <= _GRIP_RADIUS_PIXELS:
                return upper, lower
        if widget is not self._timeline or point.x() >= geometry.plot_rect.left():
            return None
        lane = geometry.find_lane(QPointF(geometry.plot_rect.left(), point.y()))
        return lane if lane in geometry.axes else None

    def _update_cursor(self, widget: QWidget, target: Boundary | Lane | None) -> None:
        shapes, view = Qt.CursorShape, self._context.view
        if target is not None:
            widget.setCursor(
                shapes.OpenHandCursor if isinstance(target, Lane) else shapes.SplitVCursor
            )
        elif widget is self._timeline and (view.is_drawing_pitch or view.is_painting):
            widget.setCursor(shapes.CrossCursor)
        else:
            widget.unsetCursor()

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent | QWheelEvent) or not isinstance(watched, QWidget):
            return False
        if isinstance(event, QWheelEvent):
            return self._on_wheel(event, self._find_target(watched, event.position()))
        if event.type() == QEvent.Type.MouseMove:
            return self._on_move(watched, event)
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        if event.type() == QEvent.Type.MouseButtonRelease:
            dragged, self._dragged = self._dragged, None
            return dragged is not None
        self._dragged = self._find_target(watched, event.position())
        self._previous_y = event.position().y()
        if event.type() == QEvent.Type.MouseButtonDblClick and isinstance(self._dragged, Lane):
            self._timeline.display.reset_axis(self._dragged)
        return self._dragged is not None

    def _on_wheel(self, event: QWheelEvent, target: Boundary | Lane | None) -> bool:
        if not isinstance(target, Lane):
            return False
        step_count, display = count_wheel_steps(event), self._timeline.display
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            fraction = self._timeline.timeline_geometry.y_to_fraction(event.position().y(), target)
            display.zoom_axis(target, 0.8**step_count, fraction)
        else:
            display.pan_axis(target, 0.1 * step_count)
        return True

    def _on_move(self, widget: QWidget, event: QMouseEvent) -> bool:
        dragged, y = self._dragged, event.position().y()
        if dragged is None:
            if not event.buttons():
                self._update_cursor(widget, self._find_target(widget, event.position()))
            return False
        rects = self._timeline.timeline_geometry.lane_rects
        if isinstance(dragged, Lane):
            if dragged in rects:  # a key may hide a lane during the drag
                distance, self._previous_y = y - self._previous_y, y
                self._timeline.display.pan_axis(dragged, distance / rects[dragged].height())
        elif rects.keys() >= set(dragged):
            self._move_boundary(*dragged, y)
        return True

    def _move_boundary(self, upper: Lane, lower: Lane, y: float) -> None:
        """Divide the two lanes' total weight anew, so that no other lane changes."""
        rects, lanes = self._timeline.timeline_geometry.lane_rects, self._context.lanes
        min_height = self._timeline.fontMetrics().height()
        free_height = rects[upper].height() + rects[lower].height() - 2 * min_height
        upper_height = y - LANE_GAP_PIXELS / 2 - rects[upper].top()
        fraction = min(max((upper_height - min_height) / max(free_height, 1), 0.03), 0.97)
        total = lanes.weights[upper] + lanes.weights[lower]
        lanes.set_weights({upper: fraction * total, lower: (1 - fraction) * total})
