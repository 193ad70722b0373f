"""A field for a time in seconds, with optional minutes and hours."""

from typing import override

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from cochannel_gui.ui.widgets.formatting import format_time, parse_time
from cochannel_gui.ui.widgets.number_field import FINISHING_KEYS, claim_escape_key

DECIMAL_COUNT = 3
_LONGEST_TEXT = "000:00.000"
_PADDING_PIXELS = 10


class TimeField(QLineEdit):
    """Reports each entry, and then shows the time of `set_seconds` again. Esc cancels an entry."""

    entered = Signal(float)  # in seconds
    rejected = Signal(str)  # the error message for an invalid entry
    finished = Signal()  # Enter or Esc

    def __init__(self) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)
        self._seconds = 0.0
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.editingFinished.connect(self._commit_text)

    def set_seconds(self, seconds: float) -> None:
        """Show `seconds`, replacing any uncommitted entry."""
        self._seconds = seconds
        self.setText(format_time(seconds, DECIMAL_COUNT))

    def _commit_text(self) -> None:
        if not self.isModified():
            return
        text = self.text()
        self.set_seconds(self._seconds)
        if (seconds := parse_time(text)) is not None:
            self.entered.emit(seconds)
        elif text.strip():
            self.rejected.emit(
                f"{self.accessibleName()} must be a time such as 1.25, 1:01.25 or 1:02:03.5, "
                f"got “{text}”."
            )

    @override
    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(_LONGEST_TEXT) + _PADDING_PIXELS
        return QSize(width, super().sizeHint().height())

    @override
    def event(self, event: QEvent) -> bool:
        return claim_escape_key(event) or super().event(event)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.set_seconds(self._seconds)
        super().keyPressEvent(event)
        if event.key() in FINISHING_KEYS:
            self.finished.emit()

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """QLineEdit would select only the digits between two separators."""
        self.selectAll()
