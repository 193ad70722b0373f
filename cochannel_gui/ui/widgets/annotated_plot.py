"""A plot with a note in its lower right corner, above which the curves stay."""

import numpy as np
from PySide6.QtCore import Qt

from cochannel_gui.ui.widgets.controls import create_label
from cochannel_gui.ui.widgets.plots import Plot
from cochannel_gui.utils.arrays import Floats

_MAX_NOTE_HEIGHT_FRACTION = 0.55  # of the view; a note of two lines may exceed it
_MIN_NOTE_POINT_SIZE = 8
_PADDING_FRACTION = 0.07


class AnnotatedPlot(Plot):
    """`set_points` determines both ranges."""

    def __init__(self, x_title: str, y_title: str, tooltip: str) -> None:
        super().__init__(x_title, y_title, tooltip)
        self._points: Floats = np.zeros((2, 0))
        self._note, self._tooltip = "", tooltip
        self.note_label = create_label()
        self.note_label.setParent(self.canvas)
        self.note_label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom)
        self.note_label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.plot_item.getViewBox().sigResized.connect(self._on_view_resized)

    def set_points(self, points: Floats, note: str) -> None:
        """Fit the ranges to `points` (2, count), which are x and y, and show the note."""
        self._points, self._note = points, note
        self._fit_note()
        self._fit_ranges()

    def _on_view_resized(self) -> None:
        rect = self.plot_item.getViewBox().sceneBoundingRect().toRect()
        self.note_label.setGeometry(rect.adjusted(2, 0, 0, -1))
        self._fit_note()
        self._fit_ranges()

    def _fit_note(self) -> None:
        """Reduce the font size until the note fits. At the minimum size, elide its lines."""
        label, font = self.note_label, self.font()
        label.setText(self._note)
        label.setFont(font)
        while label.heightForWidth(label.width()) > _MAX_NOTE_HEIGHT_FRACTION * label.height():
            if font.pointSizeF() <= _MIN_NOTE_POINT_SIZE:
                metrics, mode = label.fontMetrics(), Qt.TextElideMode.ElideRight
                lines = self._note.splitlines()
                label.setText("\n".join(metrics.elidedText(s, mode, label.width()) for s in lines))
                break
            font.setPointSizeF(max(font.pointSizeF() - 1, _MIN_NOTE_POINT_SIZE))
            label.setFont(font)
        self.canvas.setToolTip(self._tooltip if label.text() == self._note else self._note)

    def _fit_ranges(self) -> None:
        x, y = self._points if self._points.size else np.array([[1, 2], [0, 1]])
        self.plot_item.setXRange(x.min(), max(x.max(), x.min() + 1))
        padding = _PADDING_FRACTION * np.ptp(y)
        bottom, top = y.min() - padding, y.max() + padding
        label = self.note_label
        if label.text() and label.width() > 0 and label.height() > 0:
            width_fraction = label.fontMetrics().size(0, label.text()).width() / label.width()
            height_fraction = min(
                label.heightForWidth(label.width()) / label.height(), _MAX_NOTE_HEIGHT_FRACTION
            )
            lowest = y[x >= x.max() - width_fraction * np.ptp(x)].min() - padding
            bottom = min(bottom, top - (top - lowest) / (1 - height_fraction))
        self.plot_item.setYRange(bottom, top, padding=0)
