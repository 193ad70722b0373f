"""A grid of colored cells, of which the mouse or the keyboard chooses one, and its color scale."""

from collections.abc import Sequence
from typing import override

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QWidget

from cochannel_gui.ui.widgets.controls import create_label, set_accessible_text
from cochannel_gui.ui.widgets.layouts import create_row
from cochannel_gui.ui.widgets.plots import Plot
from cochannel_gui.utils.arrays import Floats

_COLOR_MAP_NAME = "viridis"  # its lightness is monotonic, which color blindness spares
_SCALE_STOP_COUNT = 9
_KEY_STEPS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Down: (0, -1),
    Qt.Key.Key_Up: (0, 1),
}
_CHOICE_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)  # Space still plays
_OUTLINE_OFFSETS = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]) / 2


class ColorScale(QWidget):
    """The colors of a `HeatMap`, between its lowest and its highest level."""

    def __init__(self) -> None:
        super().__init__()
        self.labels = [create_label(word_wrap=False) for _ in range(2)]
        color_map, positions = (
            pg.colormap.get(_COLOR_MAP_NAME),
            np.linspace(0, 1, _SCALE_STOP_COUNT),
        )
        stops = ", ".join(f"stop:{x} {color_map[float(x)].name()}" for x in positions)
        bar = QFrame()
        bar.setStyleSheet(f"background: qlineargradient(x1:0, x2:1, {stops}); margin: 2px 0")
        self.setLayout(create_row(self.labels[0], (bar, 1), self.labels[1]))


class HeatMap(Plot):
    """A cell is (column, row), from the lower left. A click leaves the focus where it is."""

    current_cell_changed = Signal()
    cell_chosen = Signal(object)

    def __init__(self, x_title: str, y_title: str, ticks: Sequence[Sequence[float]], tooltip: str):
        """`ticks` holds the value of each column, and of each row."""
        super().__init__(x_title, y_title, tooltip)
        set_accessible_text(self, f"Map over {x_title} and {y_title}", tooltip)
        self.current_cell: tuple[int, int] | None = None  # under the pointer, or the keyboard's
        self._ticks, self._shape = ticks, (len(ticks[0]), len(ticks[1]))
        self._marker_position = (0.0, 0.0)
        self.canvas.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.image_item = self.add_item(pg.ImageItem(axisOrder="col-major"))
        self.image_item.setColorMap(_COLOR_MAP_NAME)
        # White on black is visible on every color.
        self._outlines = [self.add_curve("#000000", 4), self.add_curve("#FFFFFF", 2)]
        self.marker = self.add_item(pg.ScatterPlotItem(size=9, pen=pg.mkPen("k"), brush="w"))
        self._extent = QRectF(-0.5, -0.5, *self._shape)
        self._view_box = self.plot_item.getViewBox()
        self._view_box.setRange(self._extent, padding=0)
        self._view_box.sigResized.connect(self._update_ticks)

    def _update_ticks(self) -> None:
        """Label every n-th cell, so that the labels do not overlap."""
        size, metrics = self._view_box.size(), self.fontMetrics()
        label_counts = (size.width() / (2 * metrics.height()), size.height() / metrics.ascent())
        for side, values, count in zip(("bottom", "left"), self._ticks, label_counts, strict=True):
            stride = int(np.ceil(len(values) / max(count, 1)))
            ticks = [(index, f"{value:g}") for index, value in enumerate(values)]
            self.plot_item.getAxis(side).setTicks([ticks[::stride]])

    def show_values(self, values: Floats, levels: tuple[float, float]) -> None:
        """Show `values` (columns, rows), of which NaN is blank. `levels` are the scale's ends."""
        if np.isnan(values).all():
            self.image_item.clear()
        else:
            self.image_item.setImage(values, levels=levels)
            self.image_item.setRect(self._extent)

    def set_marker(self, position: tuple[float, float]) -> None:
        """Mark a fractional (column, row). The keyboard continues from there."""
        has_moved, self._marker_position = position != self._marker_position, position
        self.marker.setData(pos=[position])
        if has_moved and self.hasFocus():
            self._set_current_cell(None)
            self._move_current_cell((0, 0))

    def get_cell_center(self, cell: tuple[int, int]) -> QPoint:
        """Return the center of `cell` in this widget's pixels."""
        scene_point = self._view_box.mapViewToScene(QPointF(*cell))
        center: QPoint = self.canvas.pos() + self.canvas.mapFromScene(scene_point)
        return center

    def _find_cell(self, event: QMouseEvent) -> tuple[int, int] | None:
        scene_point = self.canvas.mapToScene(event.position().toPoint() - self.canvas.pos())
        column, row = map(round, self._view_box.mapSceneToView(scene_point).toTuple())
        return (column, row) if 0 <= column < self._shape[0] and 0 <= row < self._shape[1] else None

    def _set_current_cell(self, cell: tuple[int, int] | None) -> None:
        if cell != self.current_cell:
            self.current_cell = cell
            points = np.c_[list(cell)] + _OUTLINE_OFFSETS if cell else np.zeros((2, 0))
            for outline in self._outlines:
                outline.setData(*points)
            self.current_cell_changed.emit()

    def _move_current_cell(self, step: tuple[int, int]) -> None:
        position = np.add(self.current_cell or self._marker_position, step).round()
        column, row = position.clip(0, np.subtract(self._shape, 1)).astype(int).tolist()
        self._set_current_cell((column, row))

    @override
    def event(self, event: QEvent) -> bool:
        """The window's shortcuts include the arrow keys."""
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.key() in (*_KEY_STEPS, *_CHOICE_KEYS)
            and not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        ):
            event.accept()
            return True
        return super().event(event)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEY_STEPS:
            self._move_current_cell(_KEY_STEPS[event.key()])
        elif event.key() in _CHOICE_KEYS and self.current_cell:
            self.cell_chosen.emit(self.current_cell)
        else:
            super().keyPressEvent(event)

    @override
    def focusInEvent(self, event: QFocusEvent) -> None:
        self._move_current_cell((0, 0))

    @override
    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._set_current_cell(None)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._set_current_cell(self._find_cell(event))

    @override
    def leaveEvent(self, event: QEvent) -> None:
        if not self.hasFocus():
            self._set_current_cell(None)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (cell := self._find_cell(event)):
            self._set_current_cell(cell)
            self.cell_chosen.emit(cell)
