"""What the mouse does on the timeline."""

from typing import override

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QWheelEvent

from cochannel_gui.edits.items import Item
from cochannel_gui.tandem.contours import Contour
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.models.view_state import Layer
from cochannel_gui.ui.timeline.geometry import ITEM_LANES
from cochannel_gui.ui.timeline.stream_labels import lay_out_stream_labels
from cochannel_gui.ui.timeline.widget import Timeline
from cochannel_gui.ui.widgets.formatting import format_time

DRAG_THRESHOLD_PIXELS = 4
_HIT_RADIUS_PIXELS = 10
_ANGLE_PER_WHEEL_STEP = 120


def count_wheel_steps(event: QWheelEvent) -> float:
    """Return the rotation in steps, which is positive away from the user."""
    return (event.angleDelta().y() or event.angleDelta().x()) / _ANGLE_PER_WHEEL_STEP


class MouseHandler(QObject):
    """An event filter on the timeline."""

    readout_changed = Signal(str)  # the time, frequency and item under the pointer
    pitch_drawn = Signal(object)  # a Contour, in frames of the recording

    def __init__(self, context: AppContext, timeline: Timeline) -> None:
        super().__init__(timeline)
        self._context, self._timeline = context, timeline
        self._document = context.document
        self._selection = context.selection
        self._view = context.view
        self._press_position: QPointF | None = None
        self._hover_position: QPointF | None = None
        self._anchor_seconds = 0.0  # the fixed end of a dragged time range
        self._is_dragging = False
        timeline.installEventFilter(self)
        timeline.view_changed.connect(self._update_readout)
        context.document.opened.connect(self._cancel_drag)
        context.document.changed.connect(self._update_readout)

    def _cancel_drag(self) -> None:
        self._press_position, self._timeline.stroke = None, {}

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.Hide):
            self._hover_position = None
            self.readout_changed.emit("")
        elif isinstance(event, QContextMenuEvent) and self._document.is_open:
            if event.reason() == QContextMenuEvent.Reason.Mouse:
                self._select_for_context_menu(QPointF(event.pos()))
        elif isinstance(event, QWheelEvent) and self._document.is_open:
            self._on_wheel(event)
        elif isinstance(event, QMouseEvent) and self._document.is_open:
            self._on_mouse_event(event)
        return False

    def _on_mouse_event(self, event: QMouseEvent) -> None:
        if event.type() == QEvent.Type.MouseMove:
            self._on_move(event.position())
        elif event.button() == Qt.MouseButton.RightButton:
            if event.type() == QEvent.Type.MouseButtonPress:
                self._select_for_context_menu(event.position())
        elif event.button() != Qt.MouseButton.LeftButton:
            return
        elif event.type() == QEvent.Type.MouseButtonRelease:
            self._on_release(event)
        elif event.type() == QEvent.Type.MouseButtonDblClick and self._selection.items:
            self._context.playback.play_items_alone()
        else:
            self._on_press(event)

    def find_item(self, point: QPointF) -> Item | None:
        """Return the stream or the visible segment at `point`, or whose label is there."""
        geometry, separation = self._timeline.timeline_geometry, self._document.displayed_result
        labels = lay_out_stream_labels(self._timeline.scene, geometry, self._timeline.fontMetrics())
        if item := next((label.item for label in labels if label.rect.contains(point)), None):
            return item
        lane, frame = geometry.find_lane(point), geometry.x_to_frame(point.x())
        if (
            lane is None
            or lane not in ITEM_LANES
            or not 0 <= frame < separation.analyzed_frame_count
        ):
            return None
        section_index = separation.get_section_index(frame)
        section = separation.sections[section_index]
        frame -= section.start
        if lane == Lane.PITCH:
            candidates = [
                (abs(geometry.pitch_to_y(stream.pitch[frame - stream.start]) - point.y()), index)
                for index, stream in enumerate(section.streams)
                if stream.start <= frame < stream.stop
            ]
            distance, index = min(candidates, default=(np.inf, 0))
            return Item(section_index, index) if distance < _HIT_RADIUS_PIXELS else None
        unit = frame, geometry.y_to_channel(point.y(), lane)
        if number := int(section.stream_units[unit]):
            return Item(section_index, number - 1)
        if (number := int(section.segment_units[unit])) and self._view.shows_segments:
            return Item(section_index, number - 1, is_segment=True)
        return None

    def _select_for_context_menu(self, point: QPointF) -> None:
        """The context menu acts at the time, and on the item, where it is opened.

        Inside the selected time, that stays selected.
        """
        geometry, item = self._timeline.timeline_geometry, self.find_item(point)
        seconds, time_range = geometry.x_to_seconds(point.x()), self._selection.time_range
        if not (time_range and time_range[0] <= seconds <= time_range[1]):
            self._selection.set_cursor(seconds)
        if geometry.find_lane(point) in ITEM_LANES and item not in self._selection.items:
            self._selection.select_items([item] if item else [])

    def _on_wheel(self, event: QWheelEvent) -> None:
        step_count = count_wheel_steps(event)
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            center_seconds = self._timeline.timeline_geometry.x_to_seconds(event.position().x())
            self._timeline.zoom_view(0.8**step_count, center_seconds)
        else:
            self._timeline.pan_view(-0.1 * step_count)

    def _on_press(self, event: QMouseEvent) -> None:
        geometry, point = self._timeline.timeline_geometry, event.position()
        self._press_position, self._is_dragging = point, False
        self._anchor_seconds = seconds = geometry.x_to_seconds(point.x())
        can_draw = self._view.is_drawing_pitch and self._document.is_editable
        if can_draw and geometry.find_lane(point) == Lane.PITCH:
            self._extend_stroke(point)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            ends = self._selection.time_range_or_cursor
            self._anchor_seconds = max(ends, key=lambda end: abs(end - seconds))
            self._is_dragging = True
            self._selection.select_time(self._anchor_seconds, seconds)

    def _extend_stroke(self, point: QPointF) -> None:
        geometry = self._timeline.timeline_geometry
        if Lane.PITCH not in geometry.lane_rects:  # a key hid it during the drag
            return
        last_frame = self._document.result.recording.frame_count - 1
        frame = min(max(geometry.x_to_frame(point.x()), 0), last_frame)
        self._timeline.stroke[frame] = geometry.y_to_hertz(point.y(), Lane.PITCH)
        self._timeline.update()

    def _on_move(self, point: QPointF) -> None:
        if self._timeline.stroke:
            self._extend_stroke(point)
        elif self._press_position is not None:
            self._is_dragging |= abs(point.x() - self._press_position.x()) > DRAG_THRESHOLD_PIXELS
            if self._is_dragging:
                seconds = self._timeline.timeline_geometry.x_to_seconds(point.x())
                self._selection.select_time(self._anchor_seconds, seconds)
        self._hover_position = point
        self._update_readout()

    def _update_readout(self) -> None:
        if (point := self._hover_position) is None:
            return
        geometry = self._timeline.timeline_geometry
        if (lane := geometry.find_lane(point)) is None:
            self.readout_changed.emit("")
            return
        parts = [f"{format_time(max(geometry.x_to_seconds(point.x()), 0), 2)} s"]
        if lane in geometry.axes:
            parts.append(f"{geometry.y_to_hertz(point.y(), lane):.0f} Hz")
        if item := self.find_item(point):
            parts.append(item.get_name(self._document.displayed_result))
        self.readout_changed.emit("   ".join(parts))

    def _on_release(self, event: QMouseEvent) -> None:
        press_position, self._press_position = self._press_position, None
        stroke, self._timeline.stroke = self._timeline.stroke, {}
        if len(stroke) > 1:
            frames, pitch = np.array(sorted(stroke.items())).T
            pitch = np.interp(np.arange(frames[0], frames[-1] + 1), frames, pitch)
            self.pitch_drawn.emit(Contour(int(frames[0]), pitch))
        elif press_position is not None and not self._is_dragging:
            is_toggle = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            self._on_click(press_position, is_toggle)
        self._timeline.update()

    def _on_click(self, point: QPointF, is_toggle: bool) -> None:
        geometry = self._timeline.timeline_geometry
        selection = self._selection
        item = self.find_item(point)
        lane = geometry.find_lane(point)
        selection.set_cursor(self._anchor_seconds)
        if lane == Lane.COCHLEAGRAM and self._view.layer == Layer.ENERGY:
            self._view.set_channel(geometry.y_to_channel(point.y()))
        elif is_toggle and item:
            other_items = [other for other in selection.items if other != item]
            selection.select_items(other_items if item in selection.items else [*other_items, item])
        elif lane in ITEM_LANES:
            selection.select_items([item] if item else [])
