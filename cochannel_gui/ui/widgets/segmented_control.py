"""A row of joined buttons, which highlights the checked one."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QSizePolicy

from cochannel_gui.ui.widgets.controls import create_action_button
from cochannel_gui.ui.widgets.layouts import create_row

_STYLE_SHEET = """
SegmentedControl { background: palette(base); border: 1px solid palette(mid); border-radius: 6px; }
QToolButton { background: transparent; border: none; border-radius: 4px; padding: 2px 3px; }
QToolButton:hover { background: palette(midlight); }
QToolButton:checked { background: palette(highlight); color: palette(highlighted-text); }
"""


class SegmentedControl(QFrame):
    """One button for each checkable action. None takes the focus, so each action needs a menu."""

    def __init__(self, name: str, actions: Sequence[QAction]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setStyleSheet(_STYLE_SHEET)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        buttons = [create_action_button(action) for action in actions]
        for button in buttons:
            button.setStyleSheet("")  # its own would override the control's
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        row = create_row(*buttons, margin=1)
        row.setSpacing(1)
        self.setLayout(row)
