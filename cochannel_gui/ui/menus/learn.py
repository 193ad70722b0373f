"""The Learn menu."""

from functools import partial

from PySide6.QtWidgets import QMenu

from cochannel_gui.ui.dialogs.about_dialog import show_about
from cochannel_gui.ui.dialogs.keys_dialog import show_keys
from cochannel_gui.ui.menus.menu_context import MenuContext
from cochannel_gui.ui.panels.panel_id import PanelId


def populate_learn_menu(menu: QMenu, context: MenuContext) -> None:
    """Add the tour, the exercise, the laboratory and the help."""
    app = context.app

    def can_start_exercise() -> bool:
        if not app.document.is_analyzed:
            return False
        return bool(app.document.result.sections[app.selection.section_index].is_active.any())

    def is_touring() -> bool:
        return context.has_workspace() and context.get_workspace().lesson == PanelId.TOUR

    def move_in_tour(step_count: int) -> None:
        context.get_workspace().tour_panel.move_by(step_count)

    add_action = partial(app.actions.add_action, menu)
    add_action("tour", "Guided tour", "F2", context.start_tour, short_text="Tour")
    # They stay enabled at the ends of the tour, or their keys would reach a focused slider.
    for name, key, step_count in (("next", "PgDown", 1), ("previous", "PgUp", -1)):
        text, command = f"{name.capitalize()} step of the tour", partial(move_in_tour, step_count)
        add_action(f"{name}_tour_step", text, key, command, is_enabled=is_touring)
    add_action(
        "exercise",
        "Group it yourself",
        "F3",
        lambda: context.get_workspace().start_exercise(),
        is_enabled=can_start_exercise,
    )
    add_action("laboratory", "Cue laboratory", "F4", context.open_laboratory)
    menu.addSeparator()
    add_action("keys", "Keys and mouse", "F1", lambda: show_keys(context.window, app.actions))
    add_action("about", "About cochannel-gui", "", lambda: show_about(context.window))
