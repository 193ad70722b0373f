"""What the mouse does in the turns lane and in the tiers."""

from typing import NamedTuple, override

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QMenu

from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.edits.annotation_edits import move_edge, replace_tier
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.timeline.annotation_lane import HIT_RADIUS_PIXELS, find_label
from cochannel_gui.ui.timeline.mouse_handler import DRAG_THRESHOLD_PIXELS
from cochannel_gui.ui.timeline.turn_lane import find_turn
from cochannel_gui.ui.timeline.widget import Timeline
from cochannel_gui.ui.widgets.plain_tooltip import show_plain_tooltip


class _Edge(NamedTuple):
    """A start, an end or a boundary under the pointer. `side` is that of `move_edge`."""

    tier: Tier
    seconds: float
    side: int


class AnnotationMouseHandler(QObject):
    """An event filter on the timeline. A press selects, and a drag moves an edge or selects time.

    It must be created after the `MouseHandler`, so that it sees each event first.
    """

    def __init__(self, context: AppContext, timeline: Timeline, context_menu: QMenu) -> None:
        super().__init__(timeline)
        self._context, self._timeline, self._context_menu = context, timeline, context_menu
        self._document, self._selection = context.document, context.selection
        self._state = timeline.tier_state
        self._press_seconds: float | None = None
        self._edge: _Edge | None = None
        self._is_dragging = False
        timeline.installEventFilter(self)
        context.actions.command_started.connect(self._end_drag)  # such as that of Esc
        context.document.edited.connect(self._end_drag)
        context.document.opened.connect(self._end_drag)

    def _end_drag(self) -> None:
        if self._edge and self._is_dragging:
            self._state.set_preview(None)
        self._press_seconds, self._edge, self._is_dragging = None, None, False

    def _find_tier_index(self, point: QPointF) -> int | None:
        geometry = self._timeline.timeline_geometry
        return geometry.find_tier_index(point.y()) if geometry.plot_rect.contains(point) else None

    def _find_label(self, point: QPointF) -> Annotation | None:
        if (index := self._find_tier_index(point)) is None:
            return None
        geometry, metrics = self._timeline.timeline_geometry, self._timeline.fontMetrics()
        return find_label(geometry, metrics, self._state.tiers[index], point.x())

    def _find_edge(self, event: QMouseEvent) -> _Edge | None:
        index, x = self._find_tier_index(event.position()), event.position().x()
        if index is None or not self._context.actions["add_label"].isEnabled():
            return None
        geometry, tier = self._timeline.timeline_geometry, self._state.tiers[index]
        seconds = tier.find_nearest_edge(geometry.x_to_seconds(x))
        if seconds is None or abs(offset := x - geometry.seconds_to_x(seconds)) > HIT_RADIUS_PIXELS:
            return None
        is_detaching = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        return _Edge(tier, seconds, (1 if offset > 0 else -1) if is_detaching else 0)

    def _select_in_tier(self, point: QPointF) -> bool:
        """Return whether `point` is in a tier. Selected time around it stays, for a new label."""
        if (index := self._find_tier_index(point)) is None:
            return False
        if label := self._find_label(point):
            self._state.select_label(index, label)
            return True
        seconds = self._timeline.timeline_geometry.x_to_seconds(point.x())
        start, end = self._selection.time_range or (seconds, seconds)
        if not start < seconds < end:
            self._selection.set_cursor(seconds)
        self._state.activate_tier(index)
        return True

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            label = self._find_label(QPointF(event.pos()))
            show_plain_tooltip(event, label.text if label else "")
        elif isinstance(event, QContextMenuEvent):
            is_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
            if self._select_in_tier(QPointF(event.pos())) if is_mouse else self._state.label:
                self._context_menu.popup(event.globalPos())
                return True
        elif isinstance(event, QMouseEvent):
            if event.type() == QEvent.Type.MouseMove:
                self._on_move(event)
            elif event.type() == QEvent.Type.MouseButtonRelease:
                self._on_release()
            else:
                return self._on_press(event)
        return False

    def _on_press(self, event: QMouseEvent) -> bool:
        self._end_drag()
        point, geometry = event.position(), self._timeline.timeline_geometry
        if event.button() != Qt.MouseButton.LeftButton:
            return self._find_tier_index(point) is not None
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            return False
        if turn := find_turn(self._timeline.scene, geometry, point):
            self._selection.select_time(turn.start, turn.end)
        elif not self._select_in_tier(point):
            return False
        if event.type() == QEvent.Type.MouseButtonDblClick:
            self._context.actions["transcribe" if turn else "edit_label"].trigger()
        else:
            self._press_seconds, self._edge = (
                geometry.x_to_seconds(point.x()),
                self._find_edge(event),
            )
        return True

    def _on_move(self, event: QMouseEvent) -> None:
        if self._press_seconds is None:
            if not event.buttons() and self._find_edge(event):
                self._timeline.setCursor(Qt.CursorShape.SplitHCursor)
            return
        geometry, x = self._timeline.timeline_geometry, event.position().x()
        distance = abs(x - geometry.seconds_to_x(self._press_seconds))
        self._is_dragging |= distance > DRAG_THRESHOLD_PIXELS
        if self._is_dragging and self._edge:
            self._preview_edge(self._edge, geometry.x_to_seconds(x) - self._press_seconds)
        elif self._is_dragging:
            self._selection.select_time(self._press_seconds, geometry.x_to_seconds(x))

    def _preview_edge(self, edge: _Edge, shift_seconds: float) -> None:
        """The cursor follows the edge, so that it can be aligned with the other lanes."""
        result = self._document.result
        seconds = min(
            max(round(edge.seconds + shift_seconds, 4), 0.0), result.recording.duration_seconds
        )
        tier, seconds = move_edge(edge.tier, edge.seconds, seconds, edge.side)
        self._state.set_preview(replace_tier(result.tiers, edge.tier, tier))
        self._selection.set_cursor(seconds)

    def _on_release(self) -> None:
        tiers, is_moved = self._state.tiers, self._edge and self._is_dragging
        self._end_drag()
        if is_moved and tiers != self._document.result.tiers:
            self._document.set_tiers("Move a boundary", tiers)
