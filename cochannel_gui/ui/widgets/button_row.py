"""A row of buttons that adapts to a narrow panel."""

from collections.abc import Sequence
from typing import override

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QToolButton, QWidget

from cochannel_gui.ui.widgets.layouts import allow_clipping, create_row


class ButtonRow(QWidget):
    """Buttons with an icon lose their text, starting from the last, until the row fits."""

    def __init__(self, buttons: Sequence[QToolButton]) -> None:
        super().__init__()
        self.buttons = buttons
        row = create_row(*buttons)
        row.setSpacing(3)
        self.setLayout(row)
        allow_clipping(self)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        styles = Qt.ToolButtonStyle
        for button in self.buttons:
            has_icon = not button.icon().isNull()
            button.setToolButtonStyle(
                styles.ToolButtonTextBesideIcon if has_icon else styles.ToolButtonTextOnly
            )
        for button in reversed(self.buttons):
            if not button.icon().isNull() and self.sizeHint().width() > self.width():
                button.setToolButtonStyle(styles.ToolButtonIconOnly)
