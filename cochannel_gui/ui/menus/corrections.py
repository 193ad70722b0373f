"""The Edit menu's corrections by time and by brush, whose texts name the talkers."""

from functools import partial

from PySide6.QtWidgets import QMenu

from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.menus.menu_context import MenuContext
from cochannel_gui.ui.menus.talker_names import elide_talker_name
from cochannel_gui.ui.models.brush import BRUSH_ACTION_NAMES
from cochannel_gui.ui.widgets.action_registry import set_action_text
from cochannel_gui.unvoiced.assignment import UNASSIGNED

_TIME_TEXT = "Give the selected time to {}"
_ITEMS_TEXT = "Give the selected streams to {}"
_BRUSH_TEXT = "Paint for {}"
_TEXT_BY_PREFIX = {"give_time": _TIME_TEXT, "give_items": _ITEMS_TEXT, "brush_talker": _BRUSH_TEXT}
_MAX_NAME_LENGTH = 16
_TALKER_KEYS = ("5", "6")


def _name_talker_actions(app: AppContext) -> None:
    for number, name in enumerate(app.document.result.talker_names, 1):
        name = elide_talker_name(name, _MAX_NAME_LENGTH)
        for prefix, text in _TEXT_BY_PREFIX.items():
            set_action_text(app.actions[f"{prefix}_{number}"], text.format(name), name)


def _add_talker_actions(menu: QMenu, context: MenuContext) -> None:
    edit, add_action = context.controllers.edit, partial(context.app.actions.add_action, menu)
    for prefix, modifier, command, is_enabled in (
        ("give_items", "Ctrl+", edit.assign_items, edit.can_edit_items),
        ("give_time", "", edit.assign_time, edit.can_edit_time),
    ):
        for number, key in enumerate(_TALKER_KEYS, 1):
            add_action(
                f"{prefix}_{number}",
                _TEXT_BY_PREFIX[prefix].format(f"talker {number}"),
                modifier + key,
                partial(command, LockState(number - 1)),
                is_enabled=is_enabled,
            )


def _add_brush_actions(menu: QMenu, context: MenuContext) -> None:
    edit, view, brush = context.controllers.edit, context.app.view, context.app.brush
    add_action = partial(context.app.actions.add_action, menu, is_enabled=edit.can_edit)
    add_action(
        "brush",
        "Paint with the brush",
        "Q",
        lambda: edit.set_painting(not view.is_painting),
        is_checked=lambda: view.is_painting,
    )
    for talker_index, text, key in (
        (0, _BRUSH_TEXT.format("talker 1"), "Alt+5"),
        (1, _BRUSH_TEXT.format("talker 2"), "Alt+6"),
        (UNASSIGNED, "Erase", "Alt+8"),
    ):
        add_action(
            BRUSH_ACTION_NAMES[talker_index],
            text,
            key,
            partial(edit.choose_brush, talker_index),
            is_checked=partial(lambda index: brush.talker_index == index, talker_index),
        )
    add_size_action = partial(add_action, is_enabled=lambda: view.is_painting)
    add_size_action("brush_smaller", "Smaller", "{", partial(brush.step_diameter, -1))
    add_size_action("brush_larger", "Larger", "}", partial(brush.step_diameter, 1))
    add_action(
        "paint_time",
        "Paint the selected time between two frequencies…",
        "Shift+Q",
        edit.paint_time,
        is_enabled=edit.can_edit_time,
    )


def add_correction_actions(menu: QMenu, context: MenuContext) -> None:
    """Add the actions that give streams, time or painted units to a talker."""
    app, edit = context.app, context.controllers.edit
    _add_talker_actions(menu, context)
    for name, text, key, state in (
        ("not_speech", "Mark the selected time as not speech", "7", LockState.DISCARDED),
        ("clear_corrections", "Clear the selected time's corrections", "8", LockState.UNLOCKED),
    ):
        command = partial(edit.assign_time, state)
        app.actions.add_action(menu, name, text, key, command, is_enabled=edit.can_edit_time)
    _add_brush_actions(menu.addMenu("Brush"), context)
    app.document.result_replaced.connect(partial(_name_talker_actions, app))
