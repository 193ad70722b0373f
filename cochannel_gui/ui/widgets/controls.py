"""Creates labels and buttons. Every control gets a tooltip and an accessible name."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPalette
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QToolButton, QWidget

from cochannel_gui.ui.widgets.space_key import claim_space_key

# Fusion's own checked button is hard to tell from an unchecked one in the dark theme.
_CHECKED_STYLE_SHEET = """
QToolButton:checked {
    background: palette(mid); border: 1px solid palette(accent); border-radius: 2px;
}
"""


def set_accessible_text[Widget: QWidget](widget: Widget, name: str, tooltip: str = "") -> Widget:
    """Set the accessible name and the tooltip, which defaults to it, and return `widget`."""
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip or name)
    return widget


def create_label(text: str = "", *, is_rich: bool = False, word_wrap: bool = True) -> QLabel:
    """Create a label. It is plain text by default, so that users' text is never read as markup."""
    label = QLabel(text, wordWrap=word_wrap)
    label.setTextFormat(Qt.TextFormat.RichText if is_rich else Qt.TextFormat.PlainText)
    return label


def create_caption(text: str) -> QLabel:
    """Create a dimmed label that names the control beside it."""
    label = create_label(text, word_wrap=False)
    label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    label.setContentsMargins(2, 0, 2, 0)
    return label


def create_button(text: str, tooltip: str, on_click: Callable[[], object]) -> QPushButton:
    """Create a push button that calls `on_click` without arguments."""
    button = set_accessible_text(QPushButton(text, autoDefault=False), text, tooltip)
    button.clicked.connect(lambda: on_click())
    return claim_space_key(button)


def create_transient_button(text: str, tooltip: str, on_click: Callable[[], object]) -> QPushButton:
    """Create a push button that `on_click` may hide or disable. A click does not focus it.

    Qt would otherwise pass the focus to the next widget, which then takes Space and other keys.
    """
    button = create_button(text, tooltip, on_click)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


def create_action_button(action: QAction) -> QToolButton:
    """Create a button that triggers `action`, and shows its icon, short text and state."""
    button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setDefaultAction(action)
    if action.isCheckable():
        button.setStyleSheet(_CHECKED_STYLE_SHEET)
    button.setAccessibleName(action.text())
    button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return claim_space_key(button)
