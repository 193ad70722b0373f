"""A slider over a list of numbers."""

from typing import override

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QSlider

_PAGE_COUNT = 10


class ValueSlider(QSlider):
    """Its position is an index into `values`. A click leaves the focus where it is."""

    drag_started = Signal()  # a press of the mouse or of a key, which may then repeat
    value_chosen = Signal(float)

    def __init__(self, values: tuple[float, ...]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._values = values
        self.setRange(0, len(values) - 1)
        self.setPageStep(max(len(values) // _PAGE_COUNT, 1))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.valueChanged.connect(self._emit_value)

    def _emit_value(self, index: int) -> None:
        self.value_chosen.emit(self._values[index])

    def show_nearest_value(self, value: float) -> None:
        """Move to the entry of `values` that is nearest to `value`."""
        distances = [abs(entry - value) for entry in self._values]
        self.setValue(distances.index(min(distances)))

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.drag_started.emit()
        super().mousePressEvent(event)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self.drag_started.emit()
        super().keyPressEvent(event)
