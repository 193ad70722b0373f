from PySide6.QtWidgets import QMessageBox

from cochannel_gui import __version__
from tests.ui.modal_dialogs import click_button


def test_about_box_shows_version_and_closes(empty_window):
    empty_window.trigger_action("about")
    box = empty_window.window.findChild(QMessageBox)
    assert f"Version {__version__}" in box.text()
    click_button(box.button(QMessageBox.StandardButton.Close))
    assert not box.isVisible()
