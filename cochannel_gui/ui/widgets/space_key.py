"""Decides whether Space presses the focused button, or plays."""

from typing import override

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractButton

_KEYBOARD_REASONS = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
_RETURNING_REASONS = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)


class _SpaceKeyFilter(QObject):
    def __init__(self, button: QAbstractButton) -> None:
        super().__init__(button)
        self._has_keyboard_focus = False

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.gotFocus():
            if event.reason() not in _RETURNING_REASONS:
                self._has_keyboard_focus = event.reason() in _KEYBOARD_REASONS
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_claimed = self._has_keyboard_focus and event.key() == Qt.Key.Key_Space
            event.setAccepted(is_claimed)
            return is_claimed
        return False


def claim_space_key[Button: QAbstractButton](button: Button) -> Button:
    """Let Space press `button` after Tab has focused it. After a click, Space still plays."""
    button.installEventFilter(_SpaceKeyFilter(button))
    return button
