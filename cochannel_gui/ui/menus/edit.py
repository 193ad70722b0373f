"""The Edit menu."""

from functools import partial

from PySide6.QtWidgets import QMenu

from cochannel_gui.ui.menus.corrections import add_correction_actions
from cochannel_gui.ui.menus.menu_context import MenuContext


def populate_edit_menu(menu: QMenu, context: MenuContext) -> None:
    """Add undo and redo, and the corrections to the grouping and the pitch."""
    edit, document, view = context.controllers.edit, context.app.document, context.app.view
    add_action = partial(context.app.actions.add_action, menu, is_enabled=edit.can_edit)
    add_item_action = partial(add_action, is_enabled=edit.can_edit_items)
    add_stream_action = partial(add_action, is_enabled=edit.can_edit_streams)
    undo_stack = document.undo_stack
    add_action("undo", "Undo", "Ctrl+Z", document.undo_edit, is_enabled=document.can_undo)
    add_action(
        "redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", undo_stack.redo, is_enabled=undo_stack.canRedo
    )
    menu.addSeparator()
    add_item_action("move", "Move to the other talker", "X", edit.move_items, short_text="Move")
    add_item_action("lock", "Lock or unlock", "K", edit.toggle_lock, short_text="Lock")
    add_stream_action("split", "Split at the cursor", "S", edit.split_streams, short_text="Split")
    add_stream_action(
        "discard", "Discard or restore", "Del Backspace", edit.toggle_discard, short_text="Discard"
    )
    add_action("swap", "Swap the talkers from the cursor on", "W", edit.swap_talkers)
    menu.addSeparator()
    add_correction_actions(menu, context)
    menu.addSeparator()
    add_action(
        "draw",
        "Draw pitch",
        "D",
        lambda: view.set_drawing_pitch(not view.is_drawing_pitch),
        is_checked=lambda: view.is_drawing_pitch,
    )
    add_action(
        "type_pitch",
        "Type pitch for the selected time…",
        "Shift+D",
        edit.type_pitch,
        is_enabled=edit.can_edit_time,
    )
    add_stream_action("octave_up", "Pitch up an octave", "Ctrl+Up", partial(edit.shift_octave, 2))
    add_stream_action(
        "octave_down", "Pitch down an octave", "Ctrl+Down", partial(edit.shift_octave, 0.5)
    )
    add_action("reestimate", "Look for more pitch under the masks", "R", edit.reestimate_pitch)
