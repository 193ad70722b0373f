"""Shows the user's own text as a tooltip."""

from PySide6.QtGui import QHelpEvent, Qt
from PySide6.QtWidgets import QToolTip


def show_plain_tooltip(event: QHelpEvent, text: str) -> None:
    """Show `text` literally and wrapped, at the position of `event`. "" hides the tooltip."""
    html = text and Qt.convertFromPlainText(text, Qt.WhiteSpaceMode.WhiteSpaceNormal)
    QToolTip.showText(event.globalPos(), html)
