"""The Annotate menu."""

from functools import partial

from PySide6.QtWidgets import QMenu

from cochannel_gui.ui.menus.menu_context import MenuContext
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.widgets.action_registry import Command, Predicate, set_action_text
from cochannel_gui.ui.widgets.borrowed_shortcuts import borrow_shortcuts
from cochannel_gui.ui.widgets.formatting import format_single_line


def _add_action(
    menu: QMenu,
    context: MenuContext,
    name: str,
    text: str,
    shortcuts: str,
    command: Command,
    condition: Predicate = lambda: True,
    *,
    is_edit: bool = True,
    needs_focus: bool = False,
) -> None:
    """Add an action that closes the label editor first, and is enabled while `condition` holds."""
    controllers = context.controllers

    def run_command() -> None:
        controllers.annotations.input.finish_input()
        command()

    context.app.actions.add_action(
        menu,
        name,
        text,
        shortcuts,
        run_command,
        is_enabled=lambda: (not is_edit or controllers.edit.can_edit()) and condition(),
        focus_widget=context.timeline if needs_focus else None,
    )


def _add_label_actions(menu: QMenu, context: MenuContext) -> None:
    labels, state = context.controllers.annotations, context.timeline.tier_state
    add_action = partial(_add_action, menu, context)

    def has_tiers() -> bool:
        return bool(state.tiers) and Lane.ANNOTATIONS in context.timeline.visible_lanes

    transcribe = labels.transcription.start_transcription
    add_action("transcribe", "Transcribe turn by turn", "Ctrl+Return Ctrl+Enter", transcribe)
    menu.addSeparator()
    add_action("add_label", "Add a label", "Ctrl+B", labels.add_annotation)
    add_action(
        "edit_label",
        "Edit the label",
        "Return Enter",
        labels.edit_annotation,
        has_tiers,
        needs_focus=True,
    )
    add_action(
        "move_boundary", "Move a boundary to the cursor", "Shift+B", labels.move_boundary, has_tiers
    )
    add_action(
        "delete_label",
        "Delete the selected label",
        "",
        labels.delete_annotation,
        lambda: has_tiers() and state.label,
    )
    # "discard" owns these keys. It is disabled while a label is selected, so they reach the plot.
    borrow_shortcuts(
        context.app.actions["delete_label"], context.app.actions["discard"], context.timeline
    )
    add_action(
        "remove_labels",
        "Remove labels at the cursor",
        "Ctrl+Shift+B",
        labels.remove_annotations,
        lambda: state.tiers,
    )
    menu.addSeparator()
    for noun, keys, select in (
        ("label", ("Alt+Left", "Alt+Right"), labels.select_adjacent_annotation),
        ("tier", ("Shift+Z", "Z"), labels.tiers.activate_adjacent_tier),
    ):
        for word, direction, key in zip(("previous", "next"), (-1, 1), keys, strict=True):
            text, command = f"{word.title()} {noun}", partial(select, direction)
            add_action(f"{word}_{noun}", text, key, command, has_tiers, is_edit=False)


def _add_tier_actions(menu: QMenu, context: MenuContext) -> None:
    tiers, app = context.controllers.annotations.tiers, context.app
    add_action = partial(_add_action, menu, context)
    add_action("new_tier", "New tier…", "Ctrl+Shift+T", tiers.create_tier)
    turns_menu = menu.addMenu("New tier from the turns of")
    for index in (0, 1):
        command = partial(tiers.create_turn_tier, index)
        _add_action(
            turns_menu, context, f"turn_tier_{index + 1}", f"Talker {index + 1}", "", command
        )

    def update_names() -> None:
        for number, name in enumerate(app.document.result.talker_names, 1):
            set_action_text(app.actions[f"turn_tier_{number}"], format_single_line(name))

    app.document.result_replaced.connect(update_names)
    add_action(
        "edit_tier", "Rename or tie the tier…", "Shift+T", tiers.edit_tier, tiers.has_stored_tier
    )
    for word, direction in (("up", -1), ("down", 1)):
        command = partial(tiers.move_tier, direction)
        can_move = partial(tiers.can_move_tier, direction)
        add_action(f"tier_{word}", f"Move the tier {word}", "", command, can_move)
    add_action("delete_tier", "Delete the tier", "", tiers.delete_tier, tiers.has_stored_tier)


def populate_annotate_menu(menu: QMenu, context: MenuContext) -> None:
    """Add the actions on tiers and their labels."""
    _add_label_actions(menu, context)
    menu.addSeparator()
    _add_tier_actions(menu, context)
    context.timeline.tier_state.selection_changed.connect(context.app.actions.refresh_states)
