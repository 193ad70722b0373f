"""The brush that paints units of the cochleagram for a talker."""

import numpy as np
from PySide6.QtCore import QObject, QPointF, Signal

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.utils.arrays import Ints

DIAMETERS = (2, 4, 6, 10, 14, 20, 28, 40, 56, 80)  # pixels
# The action that chooses each `Brush.talker_index`.
BRUSH_ACTION_NAMES = {0: "brush_talker_1", 1: "brush_talker_2", UNASSIGNED: "brush_erase"}


class BrushStroke:
    """The units of one drag. It holds no pixels, so the view may scroll or zoom meanwhile."""

    def __init__(self, frame_count: int) -> None:
        self.mask = np.zeros((frame_count, CHANNEL_COUNT), bool)
        self.start, self.stop = frame_count, 0  # `mask` is false outside these frames

    def add_spans(self, spans: Ints) -> None:
        """Add `spans` (spans, 3): a channel, a start frame and a stop frame."""
        for channel, start, stop in spans.tolist():
            self.mask[start:stop, channel] = True
            self.start, self.stop = min(self.start, start), max(self.stop, stop)


class Brush(QObject):
    """`ViewState.is_painting` switches it on. The timeline's mouse sets `position` and `stroke`."""

    changed = Signal()  # the talker or the diameter

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.talker_index = 0  # UNASSIGNED erases
        self.diameter = 20
        self.position: QPointF | None = None  # of the pointer, on the timeline
        self.stroke: BrushStroke | None = None

    def set_talker(self, talker_index: int) -> None:
        """Paint for `talker_index`, or erase with UNASSIGNED."""
        self.talker_index = talker_index
        self.changed.emit()

    def set_diameter(self, pixels: int) -> None:
        """Set the diameter to one of DIAMETERS."""
        self.diameter = pixels
        self.changed.emit()

    def step_diameter(self, direction: int) -> None:
        """Choose the next smaller (`direction` -1) or larger (1) diameter, if there is one."""
        index = DIAMETERS.index(self.diameter) + direction
        self.set_diameter(DIAMETERS[min(max(index, 0), len(DIAMETERS) - 1)])
