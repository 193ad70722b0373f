"""A dashed frame that shows where a file can be dropped."""

from typing import override

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDropEvent, QPaintEvent, QPen
from PySide6.QtWidgets import QLayout, QWidget

from cochannel_gui.ui.widgets.card_button import draw_rounded_frame, get_accent_color


class DropTarget(QWidget):
    """It is highlighted while a file is dragged over it. The drop itself goes to the window."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self.is_highlighted = False
        self.setLayout(layout)
        self.setAcceptDrops(True)

    def _set_highlighted(self, is_highlighted: bool) -> None:
        self.is_highlighted = is_highlighted
        self.update()

    @override
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.window().dragEnterEvent(event)
        self._set_highlighted(event.isAccepted())

    @override
    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._set_highlighted(False)

    @override
    def dropEvent(self, event: QDropEvent) -> None:
        self._set_highlighted(False)
        self.window().dropEvent(event)  # Qt does not propagate an ignored drop

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        if self.is_highlighted:
            draw_rounded_frame(self, get_accent_color(palette, 0.2), QPen(palette.accent(), 3))
        else:
            pen = QPen(get_accent_color(palette, 0.5), 2, Qt.PenStyle.DashLine)
            draw_rounded_frame(self, palette.alternateBase().color(), pen)
