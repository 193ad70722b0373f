"""Labels for headings, secondary text and paths. They follow the theme's palette and font."""

from html import escape
from typing import override

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QLabel, QSizePolicy

from cochannel_gui.errors import escape_undecodable
from cochannel_gui.ui.widgets.controls import create_label


def create_heading(text: str, font_size: str = "large") -> QLabel:
    """Create a bold label. `font_size` is a CSS keyword, which is relative to the current font."""
    html = f'<b style="font-size: {font_size}">{escape(text)}</b>'
    return create_label(html, is_rich=True, word_wrap=False)


def create_hint(text: str = "") -> QLabel:
    """Create a plain-text label in the secondary text color."""
    label = create_label(text)
    label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def format_plain_tooltip(text: str) -> str:
    """Return a tooltip that shows `text` literally, even if it resembles markup."""
    return f'<p style="white-space: pre">{escape(escape_undecodable(text))}</p>'


class ElidedLabel(QLabel):
    """One line of plain text, which is elided in the middle instead of widening the layout."""

    def __init__(self, text: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setText(text)

    @override
    def setText(self, text: str) -> None:
        super().setText(escape_undecodable(text).replace("\n", " "))
        self.setToolTip(text and format_plain_tooltip(text))

    @override
    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        rect, mode = self.contentsRect(), Qt.TextElideMode.ElideMiddle
        text = self.fontMetrics().elidedText(self.text(), mode, rect.width())
        with QPainter(self) as painter:  # its pen has the color of `foregroundRole`
            painter.drawText(rect, self.alignment(), text)
