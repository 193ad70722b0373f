import pytest
from PySide6.QtWidgets import QMessageBox

from cochannel_gui.ui.dialogs.questions import Button
from tests.ui.modal_dialogs import click_button, press_dialog_keys, run_modal_dialog

ORIGINAL_EXEC = QMessageBox.exec  # the driver replaces it


@pytest.fixture
def edited_window(empty_window, mixture_path, monkeypatch):
    """The window with unsaved edits, and with real message boxes until the test ends."""
    empty_window.open_file(mixture_path)
    empty_window.press_keys("N K")
    with monkeypatch.context() as patch:
        patch.setattr(QMessageBox, "exec", ORIGINAL_EXEC)
        yield empty_window


def test_unsaved_edits_are_saved_as_project(edited_window, mixture_path, tmp_path):
    original_bytes = mixture_path.read_bytes()

    def interact(box):
        assert "Save your work on mixture.wav as a project?" in box.text()
        assert "recording stays unchanged" in box.text()
        click_button(box.button(Button.Save))

    edited_window.dialog_responses.append(tmp_path / "work.cochannel")
    run_modal_dialog(edited_window, "example_easy", interact)
    assert (tmp_path / "work.cochannel").exists()
    assert mixture_path.read_bytes() == original_bytes


def test_escape_keeps_unsaved_edits(edited_window):
    run_modal_dialog(edited_window, "quit", lambda box: press_dialog_keys("Esc"))
    assert edited_window.window.isVisible() and edited_window.document.is_modified
