"""A button whose face is a layout of other widgets."""

from collections.abc import Callable
from typing import override

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QAbstractButton, QLayout, QSizePolicy, QWidget

_CORNER_RADIUS = 6


def get_accent_color(palette: QPalette, opacity: float) -> QColor:
    """Return the theme's neutral accent color with `opacity`, from 0 to 1."""
    color = palette.accent().color()
    color.setAlphaF(opacity)
    return color


def draw_rounded_frame(widget: QWidget, fill_color: QColor, pen: QPen) -> None:
    """Fill `widget` as a rounded rectangle, and outline it with `pen`. Call it in `paintEvent`."""
    inset = pen.widthF() / 2
    with QPainter(widget) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        painter.setBrush(fill_color)
        rect = QRectF(widget.rect()).adjusted(inset, inset, -inset, -inset)
        painter.drawRoundedRect(rect, _CORNER_RADIUS, _CORNER_RADIUS)


class CardButton(QAbstractButton):
    """A click, Space or Enter calls `on_click`. With `is_flat`, it has no frame while inactive."""

    def __init__(
        self, name: str, layout: QLayout, on_click: Callable[[], object], *, is_flat: bool = False
    ) -> None:
        super().__init__()
        self._is_flat = is_flat
        self.setAccessibleName(name)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: on_click())

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        palette, fill_color = self.palette(), self.palette().base().color()
        if self.isDown() or self.underMouse():
            fill_color = get_accent_color(palette, 0.2 if self.isDown() else 0.08)
        elif self._is_flat and not self.hasFocus():
            return
        pen = QPen(get_accent_color(palette, 0.6 if self.underMouse() else 0.25), 1)
        draw_rounded_frame(self, fill_color, QPen(palette.accent(), 2) if self.hasFocus() else pen)
