"""The tour's buttons that each apply some settings."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton, QWidget

from cochannel_gui.settings import Settings
from cochannel_gui.ui.models.document import Document
from cochannel_gui.ui.widgets.controls import create_action_button
from cochannel_gui.ui.widgets.layouts import allow_clipping, create_row


class VariantButtons(QWidget):
    """A row of `buttons` by title. The one with the displayed result's settings is checked."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._variants: Mapping[str, Settings] = {}
        self.buttons: dict[str, QToolButton] = {}
        self._row = create_row()
        self._row.setSpacing(3)
        self.setLayout(self._row)
        allow_clipping(self)

    def set_variants(self, settings_by_title: Mapping[str, Settings]) -> None:
        """Replace the buttons. Without any, the row is hidden."""
        for button in self.buttons.values():
            button.hide()
            button.deleteLater()
        self._variants = settings_by_title
        self.buttons = {title: self._create_button(title) for title in settings_by_title}
        self.setVisible(bool(self.buttons))

    def _create_button(self, title: str) -> QToolButton:
        action = QAction(title, checkable=True, toolTip="Search again with these settings")
        action.triggered.connect(partial(self._apply_variant, title))
        button = create_action_button(action)
        action.setParent(button)
        self._row.addWidget(button)
        return button

    def _apply_variant(self, title: str) -> None:
        self._document.set_settings(title, self._variants[title])
        self.refresh()

    def refresh(self) -> None:
        """Check the button whose settings are in effect, if any."""
        settings = self._document.displayed_result.settings
        for title, button in self.buttons.items():
            button.defaultAction().setChecked(self._variants[title] == settings)
