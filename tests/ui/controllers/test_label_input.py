import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog

from cochannel_gui.io.project.reader import load_project
from cochannel_gui.ui.dialogs.questions import Button
from tests.ui.annotating import build_tier, get_editor, get_labels, show_tiers, type_label


@pytest.fixture
def driver(example_window):
    """The editor is open on a new label, in a tier that does not exist yet."""
    example_window.selection.select_time(0.5, 1)
    example_window.press_keys("Ctrl+B")
    return example_window


def test_single_keys_are_typed_and_enter_makes_one_undo_step(driver):
    text, groupings = "wxk 012 [n], <b>&amp;", driver.result.groupings
    type_label(driver, text + "!", "Backspace Home Return")
    assert get_labels(driver) == {"labels 1": [(0.5, 1, text)]}
    assert (driver.document.undo_stack.count(), driver.result.groupings) == (1, groupings)
    assert driver.timeline.hasFocus() and not driver.context.player.is_playing


def test_esc_cancels_new_label_and_edit(driver):
    type_label(driver, "a", "Esc")
    assert (driver.timeline.scene.tiers, driver.document.is_modified) == ((), False)
    driver.press_keys("Ctrl+B A Return Return B Esc")
    assert get_labels(driver) == {"labels 1": [(0.5, 1, "a")]}
    assert driver.selection.time_range == (0.5, 1)


def test_click_elsewhere_stores_text(driver):
    type_label(driver, "kept", "")
    driver.click_timeline(driver.get_time_point(1.5))
    assert get_labels(driver) == {"labels 1": [(0.5, 1, "kept")]}
    assert get_editor(driver).isHidden()


def test_other_window_stores_text_and_leaves_editor_open(driver):
    type_label(driver, "kept", "")
    other_window = QDialog(driver.window)
    other_window.show()
    other_window.activateWindow()
    driver.wait_until(other_window.isActiveWindow)
    assert get_labels(driver) == {"labels 1": [(0.5, 1, "kept")]}
    assert get_editor(driver).isVisible()


def test_save_and_export_include_text_and_typing_goes_on(driver, tmp_path):
    driver.dialog_responses.append(path := tmp_path / "a.cochannel")
    type_label(driver, "one", "Ctrl+S")
    assert load_project(path).tiers[0].annotations == ((0.5, 1, "one"),)
    type_label(driver, " two", "")
    driver.trigger_action("export_textgrid", tmp_path / "a.TextGrid")
    assert '"one two"' in (tmp_path / "a.TextGrid").read_text()
    assert get_labels(driver) == {"labels 1": [(0.5, 1, "one two")]}


def test_closing_asks_about_typed_text(driver):
    type_label(driver, "kept", "")
    driver.dialog_responses.append(Button.Cancel)
    assert not driver.window.close()
    assert get_labels(driver) == {"labels 1": [(0.5, 1, "kept")]}


@pytest.mark.parametrize(
    ("action_name", "expected"),
    [("undo", {}), ("delete_tier", {}), ("lane_annotations", {"labels 1": [(0.5, 1, "ab")]})],
)
def test_command_that_removes_row_closes_editor(driver, action_name, expected):
    type_label(driver, "a", "Return Return B")
    driver.trigger_action(action_name)
    assert get_editor(driver).isHidden()
    if action_name == "undo":
        driver.press_keys("Ctrl+Z")
    assert get_labels(driver) == expected


def test_backspace_in_empty_field_deletes_no_label(driver):
    type_label(driver, "a", "Return Return Backspace Backspace Del Esc")
    assert get_labels(driver) == {"labels 1": [(0.5, 1, "a")]}


def test_previewed_tier_cannot_be_deleted(driver):
    assert not driver.context.actions["delete_tier"].isEnabled()
    type_label(driver, "a")
    assert driver.context.actions["delete_tier"].isEnabled()


def test_import_during_typing_keeps_both(driver):
    type_label(driver, "a", "")
    show_tiers(driver, build_tier("words", (0, 2, "w")))
    type_label(driver, "b")
    assert get_labels(driver) == {"words": [(0, 2, "w")], "labels 1": [(0.5, 1, "ab")]}
    assert driver.timeline.tier_state.active_tier.name == "labels 1"


def test_input_method_and_long_text(driver):
    editor, text = get_editor(driver), "ʃə\N{NO-BREAK SPACE}明 " * 400 + "end"
    QApplication.sendEvent(editor, QInputMethodEvent("ming", []))
    event = QInputMethodEvent()
    event.setCommitString(text)
    QApplication.sendEvent(editor, event)
    assert editor.height() > 4 * editor.fontMetrics().height()
    assert driver.timeline.rect().contains(editor.geometry())
    assert editor.viewport().rect().contains(editor.cursorRect().center())
    driver.press_keys("Return")
    assert get_labels(driver) == {"labels 1": [(0.5, 1, text)]}


def test_altgr_character_is_no_shortcut(driver):
    modifier = Qt.KeyboardModifier.GroupSwitchModifier
    event = QKeyEvent(QEvent.Type.ShortcutOverride, Qt.Key.Key_BracketLeft, modifier, "[")
    event.ignore()
    QApplication.sendEvent(get_editor(driver), event)
    assert event.isAccepted()
