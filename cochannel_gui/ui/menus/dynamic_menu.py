"""Submenus that are populated each time that they open."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from cochannel_gui.errors import escape_undecodable
from cochannel_gui.ui.widgets.action_registry import ActionRegistry, Command
from cochannel_gui.ui.widgets.formatting import escape_mnemonic


def add_menu_entry(
    menu: QMenu, text: str, command: Command, is_checked: bool | None = None
) -> None:
    """Add an entry whose `text` is shown literally. It is checkable unless `is_checked` is None."""
    action = menu.addAction(escape_mnemonic(escape_undecodable(text)))
    action.setCheckable(is_checked is not None)
    action.setChecked(bool(is_checked))
    action.triggered.connect(lambda: command())


def add_dynamic_menu(
    parent: QMenu, title: str, populate: Callable[[QMenu], None], actions: ActionRegistry
) -> None:
    """Add a submenu. `actions` reports any error from `populate`."""
    menu = parent.addMenu(title)

    def repopulate_menu() -> None:
        menu.clear()
        actions.run_command(partial(populate, menu))

    menu.aboutToShow.connect(repopulate_menu)
