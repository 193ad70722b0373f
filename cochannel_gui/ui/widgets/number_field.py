"""A number field that reads what was typed, in any locale."""

import re
import unicodedata
from typing import override

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QValidator
from PySide6.QtWidgets import QDoubleSpinBox

_DECIMAL_PATTERN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_INTEGER_PATTERN = re.compile(r"[-+]?(\d+|\d{1,3}(\.\d{3})+)")  # thousands separators too
FINISHING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)


def claim_escape_key(event: QEvent) -> bool:
    """Accept `event` if it offers Esc before the window's shortcut takes it, and return whether."""
    is_override = event.type() == QEvent.Type.ShortcutOverride
    if is_override and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
        event.accept()
        return True
    return False


class NumberField(QDoubleSpinBox):
    """Takes a decimal point or comma.

    QDoubleSpinBox drops each keystroke that it cannot use, which turns 2.5 into 25 or 0.5. This
    takes every keystroke, and accepts or rejects the entry as a whole.
    """

    finished = Signal()  # Enter, Esc, or a click on an arrow
    rejected = Signal(str)  # the error message for an invalid entry

    def __init__(self, minimum: float, maximum: float, decimal_count: int, step: float = 1) -> None:
        super().__init__(decimals=decimal_count, singleStep=step)
        self.setRange(minimum, maximum)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # the wheel must not take the keyboard

    def _parse_value(self, text: str) -> float | None:
        text = text.removesuffix(self.suffix()).replace("−", "-")
        text = "".join(c for c in text if unicodedata.category(c) not in ("Cf", "Zs"))
        text = text.replace(self.locale().decimalPoint(), ".").replace(",", ".")
        if not (_DECIMAL_PATTERN if self.decimals() else _INTEGER_PATTERN).fullmatch(text):
            return None
        value = float(text if self.decimals() else text.replace(".", ""))
        return value if self.minimum() <= value <= self.maximum() else None

    @override
    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        states = QValidator.State
        state = states.Intermediate if self._parse_value(text) is None else states.Acceptable
        return state, text, position

    @override
    def fixup(self, text: str) -> str:
        """Qt calls this on an invalid entry, and then restores the previous value."""
        kind = "a number" if self.decimals() else "an integer"
        limits = " to ".join(f"{limit:.12g}" for limit in (self.minimum(), self.maximum()))
        entry = text.removesuffix(self.suffix())
        if entry.strip():
            self.rejected.emit(
                f"{self.accessibleName()} must be {kind} from {limits}, got “{entry}”."
            )
        return text

    @override
    def valueFromText(self, text: str) -> float:
        value = self._parse_value(text)
        return self.value() if value is None else round(value, self.decimals())

    @override
    def textFromValue(self, value: float) -> str:
        return f"{value:z.{self.decimals()}f}".replace(".", self.locale().decimalPoint())

    @override
    def event(self, event: QEvent) -> bool:
        return claim_escape_key(event) or super().event(event)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setValue(self.value())
        super().keyPressEvent(event)
        if event.key() in FINISHING_KEYS:
            self.finished.emit()

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Only the arrows' clicks arrive here; the text's go to the inner line edit."""
        super().mouseReleaseEvent(event)
        self.finished.emit()
