"""Input that arrives while a pitch edit runs in the background."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from cochannel_gui.edits import pitch_edits
from cochannel_gui.io.project.reader import load_project
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.ui.dialogs.questions import Button
from cochannel_gui.ui.services.tasks import TaskKey
from tests.separation_helpers import get_stream
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER


class GatedEdit:
    """Selects the loudest stream. Its octave shift blocks until the GUI thread waits for it."""

    def __init__(self, driver, gate, monkeypatch):
        self._driver, self._has_waited = driver, False
        wait_for_result = driver.tasks.wait_for_result

        def release_and_wait(key):
            if driver.tasks.is_running(key):
                self._has_waited = True
                gate.set()
            wait_for_result(key)

        monkeypatch.setattr(driver.tasks, "wait_for_result", release_and_wait)
        self.item = driver.find_loud_stream()
        self._initial_pitch = get_stream(driver.result, self.item).pitch
        driver.click_item(self.item)

    def get_pitch_factor(self, result):
        """Return the ratio of the stream's pitch to its initial pitch, equal in every frame."""
        ratios = get_stream(result, self.item).pitch / self._initial_pitch
        (factor,) = set(ratios.round(4).tolist())
        return factor

    def finish_edits(self):
        assert self._has_waited
        self._driver.wait_until_idle()


@pytest.fixture
def gated_edit(example_window, gate_function, monkeypatch):
    return GatedEdit(example_window, gate_function(pitch_edits, "_reestimate_slots"), monkeypatch)


def list_undo_texts(driver):
    stack = driver.document.undo_stack
    return [stack.text(index) for index in range(stack.count())]


def test_two_octave_shifts_and_undo_apply_in_order(example_window, gated_edit):
    example_window.press_keys("Ctrl+Up Ctrl+Down Ctrl+Z", wait=False)
    gated_edit.finish_edits()
    assert list_undo_texts(example_window) == ["Octave up", "Octave down"]
    assert example_window.document.undo_stack.index() == 1
    assert gated_edit.get_pitch_factor(example_window.result) == 2
    example_window.press_keys("Ctrl+Y")
    assert gated_edit.get_pitch_factor(example_window.result) == 1


def test_undo_and_redo_during_edit_apply_in_order(example_window, gated_edit):
    example_window.press_keys("Ctrl+Up Ctrl+Z Ctrl+Y K", wait=False)
    gated_edit.finish_edits()
    assert list_undo_texts(example_window) == ["Octave up", "Lock"]
    assert gated_edit.get_pitch_factor(example_window.result) == 2


def test_command_enabled_by_earlier_command_is_not_dropped(example_window, gated_edit):
    actions = example_window.context.actions
    assert not actions["show_reference"].isEnabled()
    example_window.press_keys("Ctrl+Up A B", wait=False)
    gated_edit.finish_edits()
    assert example_window.document.is_showing_reference
    assert not actions["move"].isEnabled()


def test_command_disabled_by_earlier_command_is_skipped(example_window, gated_edit):
    example_window.press_keys("Ctrl+Up Esc K", wait=False)
    gated_edit.finish_edits()
    assert list_undo_texts(example_window) == ["Octave up"]
    assert not example_window.context.actions["lock"].isEnabled()


@pytest.mark.parametrize("button", [LEFT_BUTTON, Qt.MouseButton.RightButton])
def test_click_during_edit_applies_between_commands(example_window, gated_edit, button):
    driver, other_item = example_window, example_window.find_loud_stream(1)
    driver.press_keys("Ctrl+Up Del", wait=False)
    QTest.mouseClick(driver.timeline, button, NO_MODIFIER, driver.get_item_point(other_item))
    driver.workspace.timeline_area.context_menu.hide()
    driver.press_keys("K", wait=False)
    gated_edit.finish_edits()
    assert gated_edit.item.get_lock_state(driver.result) == LockState.DISCARDED
    assert other_item.get_lock_state(driver.result).is_locked


def test_drag_during_edit_applies_between_commands(example_window, gated_edit):
    driver = example_window
    driver.select_time(0.5, 1)
    driver.press_keys("Ctrl+Up Ctrl+B A Return", wait=False)
    driver.select_time(1.5, 2, wait=False)
    driver.press_keys("Ctrl+B B Return", wait=False)
    gated_edit.finish_edits()
    start_by_text = {
        annotation.text: annotation.start
        for tier in driver.result.tiers
        for annotation in tier.annotations
    }
    assert start_by_text == pytest.approx({"a": 0.5, "b": 1.5}, abs=0.01)


def test_double_click_during_edit_plays_clicked_stream(example_window, gated_edit):
    driver, other_item = example_window, example_window.find_loud_stream(1)
    point, played_selections = driver.get_item_point(other_item), []

    def on_task_started(task_id):
        if task_id.key == TaskKey.PLAY:
            played_selections.append(driver.selection.items)

    driver.tasks.started.connect(on_task_started)
    driver.press_keys("Ctrl+Up", wait=False)
    driver.click_timeline(point, wait=False)
    QTest.mouseDClick(driver.timeline, LEFT_BUTTON, NO_MODIFIER, point)
    gated_edit.finish_edits()
    assert played_selections == [(other_item,)]


def test_save_during_edit_includes_edit(example_window, project_path, gated_edit):
    example_window.press_keys("Ctrl+Up Ctrl+S", wait=False)
    gated_edit.finish_edits()
    assert gated_edit.get_pitch_factor(load_project(project_path)) == 2
    assert not example_window.document.is_modified


@pytest.mark.parametrize("uses_shortcut", [True, False])
@pytest.mark.parametrize(
    ("response", "is_closed", "saved_factor"),
    [(Button.Save, True, 2), (Button.Discard, True, 1), (Button.Cancel, False, 1)],
)
def test_close_during_edit_asks_to_save_edit(
    example_window, project_path, gated_edit, uses_shortcut, response, is_closed, saved_factor
):
    driver = example_window
    driver.dialog_responses.append(response)
    driver.press_keys("Ctrl+Up", wait=False)
    if uses_shortcut:
        driver.press_keys("Ctrl+Q", wait=False)
    else:
        driver.window.close()
    gated_edit.finish_edits()
    assert len(driver.questions) == 1 and project_path.name in driver.questions[0]
    assert driver.window.isVisible() != is_closed
    assert gated_edit.get_pitch_factor(driver.result) == 2
    assert gated_edit.get_pitch_factor(load_project(project_path)) == saved_factor


def test_setting_and_name_changed_during_edit_are_preserved(example_window, gated_edit):
    driver = example_window
    driver.press_keys("Ctrl+Up", wait=False)
    driver.enter_setting("lam", 0.8, wait=False)
    driver.enter_text(driver.workspace.talkers_panel.name_fields[0], "Ana", wait=False)
    gated_edit.finish_edits()
    result = driver.result
    assert (result.settings.lam, result.talker_names[0]) == (0.8, "Ana")
    assert gated_edit.get_pitch_factor(result) == 2
    assert result.groupings[0].settings == result.settings
    assert list_undo_texts(driver) == ["Octave up", "Set λ", "Name the talkers"]


def test_table_click_during_edit_applies_between_commands(example_window, gated_edit):
    driver, other_item = example_window, example_window.find_loud_stream(1)
    table, model = driver.workspace.item_table, driver.context.table_model
    driver.press_keys("Ctrl+Up Del", wait=False)
    (row_index,) = model.find_row_indices([other_item])
    point = table.visualRect(model.index(row_index, 0)).center()
    QTest.mouseClick(table.viewport(), LEFT_BUTTON, NO_MODIFIER, point)
    gated_edit.finish_edits()
    assert gated_edit.item.get_lock_state(driver.result) == LockState.DISCARDED
    assert other_item.get_lock_state(driver.result) == LockState.UNLOCKED
