"""One table of commands, which drives the menus, the keys, the buttons and the help."""

from collections.abc import Callable, Iterator
from html import escape
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from cochannel_gui.errors import CochannelError
from cochannel_gui.ui.services.tasks import TaskKey, TaskManager
from cochannel_gui.ui.widgets.formatting import escape_mnemonic

type Command = Callable[[], object]
type Predicate = Callable[[], object]


def format_shortcut(action: QAction) -> str:
    """Return the first key of `action` as the platform spells it, or "" if it has none."""
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def set_action_text(action: QAction, text: str, short_text: str = "") -> None:
    """Set the menu's text, the buttons' `short_text` and the tooltip, all shown literally."""
    action.setText(escape_mnemonic(text))
    action.setIconText(escape_mnemonic(short_text or text))
    shortcut_text = format_shortcut(action)
    tooltip = f"{text} ({shortcut_text})" if shortcut_text else text
    # Qt reads a tooltip as HTML if it seems to hold a tag or an entity.
    action.setToolTip(f"<nobr>{escape(tooltip)}</nobr>" if {*"<&"} & {*text} else tooltip)


class _Entry(NamedTuple):
    action: QAction
    is_enabled: Predicate | None
    is_checked: Predicate | None


class ActionRegistry(QObject):
    """The window's actions by name, in the order of the menus."""

    command_started = Signal()
    command_refused = Signal(str)  # the message of a `CochannelError`

    def __init__(self, tasks: TaskManager) -> None:
        super().__init__(tasks)
        self._tasks = tasks
        self._entries: dict[str, _Entry] = {}

    def __getitem__(self, name: str) -> QAction:
        return self._entries[name].action

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def add_action(
        self,
        menu: QMenu,
        name: str,
        text: str,
        shortcuts: str,
        command: Command,
        *,
        is_enabled: Predicate | None = None,
        is_checked: Predicate | None = None,
        short_text: str = "",
        focus_widget: QWidget | None = None,
    ) -> None:
        """Add an action to `menu`.

        `shortcuts` are separated by spaces. With `focus_widget`, they work only while it has the
        focus. `short_text` is for buttons.
        """
        action = QAction(self, checkable=is_checked is not None)
        action.setIconVisibleInMenu(False)  # it would hide the check mark, and match the highlight
        action.setShortcuts([QKeySequence(shortcut) for shortcut in shortcuts.split()])
        set_action_text(action, text, short_text)
        action.triggered.connect(lambda: self.run_command(command))
        if focus_widget:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            focus_widget.addAction(action)
        menu.addAction(action)
        self._entries[name] = _Entry(action, is_enabled, is_checked)

    def create_menu(self, parent: QWidget, sections: tuple[str, ...]) -> QMenu:
        """Create a menu of existing actions. In each section, their names are space-separated."""
        menu = QMenu(parent)
        for names in sections:
            if not menu.isEmpty():
                menu.addSeparator()
            menu.addActions([self[name] for name in names.split()])
        return menu

    def run_command(self, command: Command) -> None:
        """Run `command`. No other document opens while it shows a dialog."""
        self._tasks.wait_for_result(TaskKey.EDIT)  # a native menu sends no input event
        self.command_started.emit()
        try:
            with self._tasks.hold_results(TaskKey.OPEN):
                command()
        except CochannelError as error:
            self.command_refused.emit(str(error))
        self.refresh_states()

    def refresh_states(self) -> None:
        """Enable and check each action according to its predicates."""
        for action, is_enabled, is_checked in self._entries.values():
            if is_enabled:
                action.setEnabled(bool(is_enabled()))
            if is_checked:
                action.setChecked(bool(is_checked()))
