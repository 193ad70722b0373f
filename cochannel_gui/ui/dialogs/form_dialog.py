"""The layout and the keyboard behavior that all dialogs with a form share."""

from collections.abc import Callable
from typing import override

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLayout,
    QPushButton,
    QRadioButton,
    QWidget,
)

from cochannel_gui.errors import CochannelError
from cochannel_gui.ui.widgets.controls import create_button, create_label
from cochannel_gui.ui.widgets.layouts import create_column
from cochannel_gui.ui.widgets.number_field import NumberField
from cochannel_gui.ui.widgets.text_labels import create_heading, create_hint

DIALOG_MARGIN = 16
_WIDTH_IN_LINE_HEIGHTS = 38
# Fusion's outline of an empty indicator is invisible in the dark theme.
INDICATOR_STYLE_SHEET = """
::indicator:unchecked:enabled:!focus {
    width: 12px; height: 12px;
    background: palette(base); border: 1px solid palette(placeholder-text);
}
QRadioButton::indicator:unchecked:enabled:!focus { border-radius: 7px; }
"""


class FormDialog(QDialog):
    """A heading, a description, `form`, `message_label`, and buttons that accept and cancel."""

    def __init__(self, parent: QWidget, title: str, description: str, accept_text: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.form = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
        self.message_label = create_label()
        self.accept_button = create_button(accept_text, title, self.accept)
        self.cancel_button = create_button("Cancel", "Close this dialog", self.reject)
        self._button_box = QDialogButtonBox()
        self._button_box.addButton(self.accept_button, QDialogButtonBox.ButtonRole.AcceptRole)
        self._button_box.addButton(self.cancel_button, QDialogButtonBox.ButtonRole.RejectRole)
        header = create_column(create_heading(title), create_hint(description))
        self._column = create_column(header, self.form, None, margin=DIALOG_MARGIN)
        self._column.setSpacing(12)
        self.setLayout(self._column)

    def add_row(self, title: str, field: QWidget | QLayout) -> None:
        """Append `field` to the form. The order of the rows is the tab order."""
        self.form.addRow(create_label(title, word_wrap=False), field)

    def finish_layout(self) -> None:
        """Append the message and the buttons, which thus follow the rows in the tab order."""
        self._column.addWidget(self.message_label)
        self._column.addWidget(self._button_box)
        for button in self.findChildren(QPushButton):
            button.setAutoDefault(True)  # Enter clicks the button that has the focus
        for box in (*self.findChildren(QCheckBox), *self.findChildren(QRadioButton)):
            box.setStyleSheet(INDICATOR_STYLE_SHEET)
        self.accept_button.setDefault(True)

    def set_validation_error(self, message: str) -> None:
        """Show `message`, and disable `accept_button` unless it is empty."""
        self.message_label.setText(message and f"⚠ {message}")
        self.accept_button.setEnabled(not message)

    def run_validation(self, validate: Callable[[], object]) -> None:
        """Set the validation error to that of any `CochannelError` that `validate` raises."""
        try:
            validate()
        except CochannelError as error:
            self.set_validation_error(str(error))
        else:
            self.set_validation_error("")

    @override
    def showEvent(self, event: QShowEvent) -> None:
        width = _WIDTH_IN_LINE_HEIGHTS * self.fontMetrics().height()
        self.setMinimumWidth(max(width, self._column.minimumSize().width()))
        self.resize(self.minimumWidth(), self.heightForWidth(self.minimumWidth()))
        super().showEvent(event)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter only commits a number, since an invalid one reverts to the previous value."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter and isinstance(self.focusWidget(), NumberField)):
            super().keyPressEvent(event)
