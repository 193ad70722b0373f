"""The Window menu."""

from functools import partial

from PySide6.QtWidgets import QMenu

from cochannel_gui.ui.docking.arrangements import LayoutName
from cochannel_gui.ui.menus.menu_context import MenuContext
from cochannel_gui.ui.panels.panel_id import LESSON_PANELS, PanelId


def _add_layout_action(menu: QMenu, context: MenuContext, name: LayoutName, key: str) -> None:
    def is_checked() -> bool:
        if not context.has_workspace():
            return False
        workspace = context.get_workspace()
        return workspace.layout_name == name and workspace.lesson is None

    context.app.actions.add_action(
        menu,
        f"layout_{name}",
        f"{name.capitalize()} layout",
        key,
        lambda: context.get_workspace().choose_layout(name),
        is_enabled=context.has_workspace,
        is_checked=is_checked,
        short_text=name.capitalize(),
    )


def _add_panel_action(menu: QMenu, context: MenuContext, panel_id: PanelId) -> None:
    get_workspace = context.get_workspace
    context.app.actions.add_action(
        menu,
        f"panel_{panel_id}",
        f"{panel_id.capitalize()} panel",
        "",
        lambda: get_workspace().focus_panel(panel_id),
        is_enabled=lambda: context.has_workspace() and get_workspace().can_show_panel(panel_id),
    )


def populate_window_menu(menu: QMenu, context: MenuContext) -> None:
    """Add the actions that choose a layout, and that open, focus, float and close the panels."""
    get_workspace = context.get_workspace
    add_action = partial(context.app.actions.add_action, menu, is_enabled=context.has_workspace)
    for number, name in enumerate(LayoutName, 1):
        _add_layout_action(menu, context, name, f"Alt+{number}")
    add_action(
        "reset_layout",
        "Reset this layout",
        "",
        lambda: get_workspace().reset_layout(),
        is_enabled=lambda: context.has_workspace() and get_workspace().lesson is None,
    )
    menu.addSeparator()
    for panel_id in PanelId:
        if panel_id not in LESSON_PANELS:
            _add_panel_action(menu, context, panel_id)
    menu.addSeparator()
    add_action(
        "next_panel", "Next panel", "Ctrl+F6", lambda: get_workspace().focus_adjacent_panel(1)
    )
    add_action(
        "previous_panel",
        "Previous panel",
        "Ctrl+Shift+F6",
        lambda: get_workspace().focus_adjacent_panel(-1),
    )
    add_action(
        "float_panel",
        "Float or dock this panel",
        "Ctrl+Shift+W",
        lambda: get_workspace().float_focused_panel(),
    )
    add_action(
        "close_panel", "Close this panel", "Ctrl+W", lambda: get_workspace().close_focused_panel()
    )
