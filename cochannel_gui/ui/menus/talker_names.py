"""Fits a talker's name into the text of an action."""

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication

from cochannel_gui.ui.timeline.painter import elide_line


def elide_talker_name(name: str, max_length: int) -> str:
    """Return `name` as one line that is at most as wide as `max_length` average letters."""
    metrics = QFontMetrics(QApplication.font())
    return elide_line(metrics, name, metrics.horizontalAdvance("n" * max_length))
