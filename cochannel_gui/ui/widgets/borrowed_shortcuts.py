"""Gives the keys of a disabled action a second meaning, without an ambiguous shortcut."""

from typing import override

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from cochannel_gui.ui.widgets.action_registry import format_shortcut


class _KeyFilter(QObject):
    def __init__(self, action: QAction, keys: list[QKeySequence]) -> None:
        super().__init__(action)
        self._action, self._keys = action, keys

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        is_match = self._action.isEnabled() and QKeySequence(event.keyCombination()) in self._keys
        if is_match:
            self._action.trigger()
        return is_match


def borrow_shortcuts(action: QAction, owner: QAction, widget: QWidget) -> None:
    """Trigger `action` by the keys of `owner` in `widget`, while `owner` is disabled."""
    action.setText(f"{action.text()}\t{format_shortcut(owner)}")  # a menu's column of keys
    widget.installEventFilter(_KeyFilter(action, owner.shortcuts()))
