"""Drives modal dialogs with real input events."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER


def interact_with_dialog(driver, open_dialog, interact):
    """Call `open_dialog`, and `interact(dialog)` inside its `QDialog.exec`.

    A dialog that `interact` leaves open is rejected, and an exception from it is raised here.
    """
    outcomes = []

    def interact_if_open():
        if not (dialog := QApplication.activeModalWidget()):
            return
        timer.stop()
        try:
            dialog.activateWindow()
            driver.wait_until(dialog.isActiveWindow)
            interact(dialog)
            outcomes.append(None)
        except BaseException as error:
            outcomes.append(error)
        if dialog.isVisible():
            dialog.reject()

    timer = QTimer(interval=0)
    timer.timeout.connect(interact_if_open)
    timer.start()
    try:
        open_dialog()
    finally:
        timer.stop()
    assert outcomes, "no modal dialog opened"
    if outcomes[0]:
        raise outcomes[0]


def run_modal_dialog(driver, action_name, interact):
    """Like `interact_with_dialog`, for the dialog that `action_name` opens."""
    interact_with_dialog(driver, lambda: driver.trigger_action(action_name), interact)


def press_dialog_keys(keys):
    """Send the space-separated `keys` to the focused widget, without activating the main window."""
    for key in keys.split():
        QTest.keySequence(QApplication.focusWidget(), QKeySequence(key))


def click_button(button):
    """Click near the left edge, since a radio button ignores clicks to the right of its text."""
    assert button.isVisible() and button.isEnabled()
    point = button.rect().center()
    point.setX(8)
    QTest.mouseClick(button, LEFT_BUTTON, NO_MODIFIER, point)


def choose_item(box, text):
    """Open the combo box `box` with the mouse, and click the item that starts with `text`."""
    QTest.mouseClick(box, LEFT_BUTTON)
    view = box.view()
    index = box.model().index(box.findText(text, Qt.MatchFlag.MatchStartsWith), 0)
    point = view.visualRect(index).center()
    # QTest.mouseMove sends nothing if an earlier test left the pointer at that position.
    position, no_button = view.viewport().mapToGlobal(point), Qt.MouseButton.NoButton
    event = QMouseEvent(QEvent.Type.MouseMove, point, position, no_button, no_button, NO_MODIFIER)
    QApplication.sendEvent(view.viewport(), event)
    QTest.mouseClick(view.viewport(), LEFT_BUTTON, NO_MODIFIER, point)
    assert box.currentText().startswith(text) and not view.isVisible()


def run_batch(driver, action_name, input_directory, output_directory):
    """Run "separate_folder" or "evaluate_set" with the settings that its dialog offers."""

    def interact(dialog):
        driver.type_text(dialog.input_field.line_edit, str(input_directory))
        driver.type_text(dialog.output_field.line_edit, str(output_directory))
        click_button(dialog.accept_button)

    run_modal_dialog(driver, action_name, interact)


def export_audio(driver, stem_path, configure=lambda dialog: None):
    """Export to the files that start with `stem_path`, after calling `configure(dialog)`."""

    def interact(dialog):
        driver.type_text(dialog.directory_field.line_edit, str(stem_path.parent))
        driver.type_text(dialog.stem_field, stem_path.name)
        configure(dialog)
        click_button(dialog.accept_button)

    run_modal_dialog(driver, "export_talkers", interact)


def export_figure(driver, path, configure=lambda dialog: None):
    """Export the figure to `path`, after calling `configure(dialog)`."""

    def interact(dialog):
        configure(dialog)
        driver.dialog_responses.append(path)
        click_button(dialog.accept_button)

    run_modal_dialog(driver, "export_figure", interact)
