"""The Select menu."""

import math
from functools import partial

from PySide6.QtWidgets import QMenu

from cochannel_gui.ui.menus.menu_context import MenuContext


def _add_time_actions(menu: QMenu, context: MenuContext) -> None:
    app, navigation = context.app, context.controllers.navigation
    add_action = partial(
        app.actions.add_action,
        menu,
        # In the exercise, the turns would reveal the answers.
        is_enabled=lambda: app.document.is_open and app.view.exercise_answers is None,
    )
    add_action(
        "next_uncertain_range",
        "Next most doubtful time",
        "Shift+N",
        navigation.select_next_uncertain_range,
        is_enabled=lambda: (
            app.document.is_analyzed
            and app.view.exercise_answers is None
            and not app.document.is_showing_external
        ),
    )
    for noun, key, command in (
        ("turn", "J", navigation.select_adjacent_turn),
        ("overlap", "O", navigation.select_adjacent_overlap),
    ):
        add_action(f"next_{noun}", f"Next {noun}", key, partial(command, 1))
        add_action(f"previous_{noun}", f"Previous {noun}", f"Shift+{key}", partial(command, -1))


def populate_select_menu(menu: QMenu, context: MenuContext) -> None:
    """Add the actions that move the selection and the cursor."""
    navigation, document = context.controllers.navigation, context.app.document
    add_action = partial(context.app.actions.add_action, menu, is_enabled=lambda: document.is_open)
    add_timeline_action = partial(add_action, focus_widget=context.timeline)
    add_action(
        "next_uncertain",
        "Next most doubtful stream",
        "N",
        navigation.select_next_uncertain_stream,
        is_enabled=lambda: document.is_open and not document.is_showing_external,
        short_text="Next doubt",
    )
    add_action("previous", "Previous stream", "[", partial(navigation.select_adjacent_item, -1))
    add_action("next", "Next stream", "]", partial(navigation.select_adjacent_item, 1))
    add_timeline_action(
        "select_all", "All streams in the selected time", "Ctrl+A", navigation.select_items_in_range
    )
    add_action("escape", "Stop, or clear the selection", "Esc", navigation.cancel_current_activity)
    menu.addSeparator()
    _add_time_actions(menu, context)
    menu.addSeparator()
    add_action("cursor_back", "Cursor back", ",", partial(navigation.step_cursor, -1))
    add_action("cursor_forward", "Cursor on", ".", partial(navigation.step_cursor, 1))
    extend_range = navigation.extend_time_range
    add_timeline_action("shrink_range", "Select less time", "Shift+Left", partial(extend_range, -1))
    add_timeline_action("grow_range", "Select more time", "Shift+Right", partial(extend_range, 1))
    add_timeline_action("start", "Go to the start", "Home", partial(navigation.move_cursor, 0))
    add_timeline_action("end", "Go to the end", "End", partial(navigation.move_cursor, math.inf))
    add_action(
        "type_time", "Type the selected time", "Ctrl+L", context.app.time_entry_requested.emit
    )
    context.app.reveal_requested.connect(context.timeline.reveal_range)
    add_action(
        "focus",
        "Leave or enter the plot",
        "F6",
        lambda: context.get_workspace().toggle_timeline_focus(),
    )
