"""Message boxes. A question is plain text, so that file names are never read as markup."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMessageBox, QWidget

from cochannel_gui.errors import escape_undecodable

Button = QMessageBox.StandardButton


def create_message_box(parent: QWidget, button_texts: Mapping[Button, str]) -> QMessageBox:
    """Create a box with a button for each key of `button_texts`. It is deleted when it closes."""
    box = QMessageBox(parent)
    box.setWindowTitle("cochannel-gui")
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for standard_button, text in button_texts.items():
        button = box.addButton(standard_button)
        button.setText(text)
        button.setIcon(QIcon())  # on X11, Qt adds colored icons that no other button has
    return box


def ask_question(
    parent: QWidget, text: str, button_texts: Mapping[Button, str], default: Button
) -> Button:
    """Show a modal question, and return the key of `button_texts` whose button closed it."""
    box = create_message_box(parent, button_texts)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(escape_undecodable(text))
    box.setDefaultButton(default)
    return Button(box.exec())


def confirm_action(parent: QWidget, text: str, accept_text: str = "&Yes") -> bool:
    """Ask a question whose default answer is to cancel, and return whether the user accepts."""
    button_texts = {Button.Yes: accept_text, Button.No: "Cancel"}
    return ask_question(parent, text, button_texts, Button.No) == Button.Yes


def confirm_overwrite(parent: QWidget, paths: Sequence[Path]) -> bool:
    """Return True if none of `paths` exists, or the user agrees to replace those that do."""
    names = [path.name for path in paths if path.exists()]
    text = f"Replace the existing {'files' if len(names) > 1 else 'file'} {' and '.join(names)}?"
    return not names or confirm_action(parent, text, "&Replace")
