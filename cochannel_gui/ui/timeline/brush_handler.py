"""What the mouse does on the cochleagrams while the brush is on."""

import math
from typing import override

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.brush import BrushStroke
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.brush_painter import BRUSH_LANES
from cochannel_gui.ui.timeline.geometry import TimelineGeometry
from cochannel_gui.ui.timeline.widget import Timeline
from cochannel_gui.utils.arrays import Ints


def find_swept_spans(geometry: TimelineGeometry, lane: Lane, line: QLineF, radius: float) -> Ints:
    """Return the visible units of `lane` that a disk touches as it moves along `line`.

    The result is (spans, 3): a channel, a start frame and a stop frame. `radius` is in pixels.
    """
    rect = geometry.lane_rects[lane]
    ends = line.p1().toTuple(), line.p2().toTuple()
    x_values, y_values = np.linspace(*ends, math.ceil(line.length()) + 1).T[:, :, None]
    edges = geometry.channel_to_y(np.arange(CHANNEL_COUNT + 1) - 0.5, lane)
    edges = edges.clip(rect.top(), rect.bottom())
    bottoms, tops = edges[:-1], edges[1:]
    distances = np.abs(y_values - y_values.clip(tops, bottoms))  # (positions, channels)
    is_touched = (distances < radius) & (tops < bottoms)
    half_widths = np.sqrt(np.maximum(radius**2 - distances**2, 0))
    lefts = (x_values - half_widths).min(axis=0, where=is_touched, initial=np.inf)
    rights = (x_values + half_widths).max(axis=0, where=is_touched, initial=-np.inf)
    lefts, rights = np.maximum(lefts, rect.left()), np.minimum(rights, rect.right())
    spans = [
        (channel, geometry.x_to_frame(lefts[channel]), geometry.x_to_frame(rights[channel]) + 1)
        for channel in np.flatnonzero(lefts < rights)
    ]
    return np.array(spans, int).reshape(-1, 3)


class BrushHandler(QObject):
    """An event filter on the timeline. Create it after the `MouseHandler`, to see events first."""

    stroke_finished = Signal(int, object)  # the first frame, and a mask (frames, channels)

    def __init__(self, context: AppContext, timeline: Timeline) -> None:
        super().__init__(timeline)
        self._timeline, self._brush = timeline, context.brush
        self._document, self._view = context.document, context.view
        self._lane = Lane.COCHLEAGRAM  # in which the stroke began
        timeline.installEventFilter(self)
        context.brush.changed.connect(timeline.update)
        context.view.changed.connect(self._cancel_disallowed_stroke)
        context.document.changed.connect(self._cancel_disallowed_stroke)

    def _can_paint(self) -> bool:
        return self._view.is_painting and self._document.is_editable

    def _cancel_disallowed_stroke(self) -> None:
        if not self._can_paint():
            self._brush.stroke = self._brush.position = None

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave and self._brush.position and not self._brush.stroke:
            self._brush.position = None
            self._timeline.update()
        if not (isinstance(event, QMouseEvent) and self._can_paint()):
            return False
        self._timeline.update()
        if self._brush.stroke:
            return self._continue_stroke(self._brush.stroke, event)
        self._brush.position = event.position()
        return self._start_stroke(event)

    def _start_stroke(self, event: QMouseEvent) -> bool:
        """Shift leaves the press to the `MouseHandler`, which selects time."""
        lane = self._timeline.timeline_geometry.find_lane(event.position())
        if (
            event.button() != Qt.MouseButton.LeftButton
            or event.type() == QEvent.Type.MouseButtonRelease
            or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            or lane is None
            or lane not in BRUSH_LANES
        ):
            return False
        self._lane = lane
        self._brush.stroke = BrushStroke(self._document.result.recording.frame_count)
        self._extend_stroke(self._brush.stroke, event.position())
        return True

    def _continue_stroke(self, stroke: BrushStroke, event: QMouseEvent) -> bool:
        """A popup may take the release, so any event without the left button ends the stroke."""
        is_pressed = bool(event.buttons() & Qt.MouseButton.LeftButton)
        if is_pressed or event.button() == Qt.MouseButton.LeftButton:
            self._extend_stroke(stroke, event.position())
        if not is_pressed:
            self._brush.stroke = None
            self.stroke_finished.emit(stroke.start, stroke.mask[stroke.start : stroke.stop])
        return event.type() != QEvent.Type.MouseMove  # which also updates the readout

    def _extend_stroke(self, stroke: BrushStroke, point: QPointF) -> None:
        brush, geometry = self._brush, self._timeline.timeline_geometry
        line, brush.position = QLineF(brush.position or point, point), point
        if self._lane in geometry.lane_rects:  # a key may hide it during the drag
            stroke.add_spans(find_swept_spans(geometry, self._lane, line, brush.diameter / 2))
