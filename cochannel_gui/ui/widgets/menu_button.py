"""A flat button that opens a menu."""

from collections.abc import Sequence
from typing import override

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QAction, QPaintEvent
from PySide6.QtWidgets import (
    QMenu,
    QStyle,
    QStyleOptionToolButton,
    QStylePainter,
    QToolButton,
    QWidget,
)

from cochannel_gui.ui.widgets.controls import set_accessible_text

_INDENT_PIXELS = 8
_ARROW_PIXELS = 12


class MenuButton(QToolButton):
    """Shows a title at the left, followed by an arrow. It is only for the mouse."""

    def __init__(
        self, name: str, actions: Sequence[QAction], parent: QWidget | None = None
    ) -> None:
        super().__init__(parent, autoRaise=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        set_accessible_text(self, name)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setMenu(QMenu(self))
        self.menu().addActions(actions)
        self.title = name

    def set_title(self, title: str) -> None:
        """Show `title` literally."""
        if title != self.title:
            self.title = title
            self.updateGeometry()
            self.update()

    def measure_width(self, title: str) -> int:
        """Return the width in pixels at which `title` is not elided."""
        return self.fontMetrics().horizontalAdvance(title) + _INDENT_PIXELS + _ARROW_PIXELS + 2

    @override
    def sizeHint(self) -> QSize:
        return QSize(self.measure_width(self.title), self.fontMetrics().height() + 5)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        option, metrics = QStyleOptionToolButton(), self.fontMetrics()
        self.initStyleOption(option)
        text_rect = self.rect().adjusted(_INDENT_PIXELS, 0, -_ARROW_PIXELS, 0)
        text = metrics.elidedText(self.title, Qt.TextElideMode.ElideRight, text_rect.width())
        painter = QStylePainter(self)
        with painter:
            if self.underMouse() or self.isDown():
                painter.drawPrimitive(QStyle.PrimitiveElement.PE_PanelButtonTool, option)
            painter.drawText(text_rect, Qt.AlignmentFlag.AlignVCenter, text)
            arrow_left = text_rect.left() + metrics.horizontalAdvance(text) + 1
            option.rect = QRect(arrow_left, 1, _ARROW_PIXELS, self.height())
            painter.drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorArrowDown, option)
