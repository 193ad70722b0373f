import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cochannel_gui.auditory.filterbank import find_nearest_channels
from cochannel_gui.settings import Stage
from cochannel_gui.tandem.lock_state import LockState
from tests.ui.corrections import correct_time, paint_band, read_paint, read_range_states
from tests.ui.driver import NO_MODIFIER
from tests.ui.modal_dialogs import press_dialog_keys, run_modal_dialog

pytestmark = pytest.mark.inspect


@pytest.mark.parametrize("stage", Stage)
def test_given_and_silenced_time_is_heard_in_each_ear(example_window, stage):
    driver = example_window
    driver.view.set_stage(stage)
    for start, key in ((0.4, "5"), (1.0, "6"), (1.6, "7")):
        correct_time(driver, start, start + 0.5, key)
    assert driver.document.undo_stack.count() == 3
    mixture = driver.capture_playback("0")
    driver.capture_playback("3")
    ears = driver.audio_backend.output_channels
    for start, gains in ((0.4, [1, 0]), (1.0, [0, 1]), (1.6, [0, 0])):
        samples = slice(round((start + 0.05) * 16000), round((start + 0.45) * 16000))
        assert np.abs(mixture[samples]).max() > 0.01
        assert ears[:, samples] == pytest.approx(np.outer(gains, mixture[samples]), abs=1e-3)


def test_command_that_changes_nothing_adds_no_undo_step(example_window):
    driver, undo_stack = example_window, example_window.document.undo_stack
    for key, expected_count, expected_state in (
        ("8", 0, LockState.UNLOCKED),
        ("6", 1, LockState.SECOND_TALKER),
        ("6", 1, LockState.SECOND_TALKER),
        ("7", 2, LockState.DISCARDED),
        ("7", 2, LockState.DISCARDED),
        ("8", 3, LockState.UNLOCKED),
        ("8", 3, LockState.UNLOCKED),
    ):
        correct_time(driver, 0.5, 1.5, key)
        assert undo_stack.count() == expected_count
        assert (read_range_states(driver)[50:150] == expected_state).all()
    assert driver.window.status_bar.currentMessage() == "Nothing changed."
    driver.press_keys("Ctrl+Z")
    assert np.flatnonzero(read_range_states(driver) >= 0).tolist() == list(range(50, 150))


def test_mixed_selection_goes_to_one_talker(example_window):
    driver = example_window
    assert set(driver.talker_indices) == {0, 1}
    for talker, key in enumerate(("Ctrl+5", "Ctrl+6")):
        driver.press_keys(f"Ctrl+A {key} {key}")
        assert set(driver.talker_indices) == {talker}
        assert driver.document.undo_stack.count() == talker + 1


def test_right_click_keeps_selected_time_only_inside_it(example_window):
    driver, timeline = example_window, example_window.timeline
    menu = driver.workspace.timeline_area.context_menu

    def open_menu(seconds):
        point, reason = driver.get_time_point(seconds), QContextMenuEvent.Reason.Mouse
        QTest.mouseClick(timeline, Qt.MouseButton.RightButton, NO_MODIFIER, point)
        QApplication.sendEvent(
            timeline, QContextMenuEvent(reason, point, timeline.mapToGlobal(point))
        )

    driver.selection.select_time(1, 2)
    open_menu(1.5)
    driver.click_menu_entry(menu, driver.context.actions["give_time_2"])
    assert np.flatnonzero(read_range_states(driver) == 1).tolist() == list(range(100, 200))
    open_menu(0.5)
    assert driver.selection.time_range is None
    assert not driver.context.actions["give_time_2"].isEnabled()
    menu.close()


def test_texts_follow_talker_names_literally(example_window):
    driver, actions = example_window, example_window.context.actions
    driver.document.set_talker_names(("R&D\t{0}", "Ben"))
    assert actions["give_time_1"].text() == "Give the selected time to R&&D {0}"
    assert actions["give_items_2"].text() == "Give the selected streams to Ben"
    driver.press_keys("Ctrl+Z")
    assert actions["brush_talker_2"].text() == "Paint for Talker 2"


def test_reference_and_exercise_take_no_corrections(example_window):
    driver = example_window
    for keys in ("Q A B", "B F3"):
        driver.press_keys(keys)
        correct_time(driver, 0.5, 1.5, "5 7 Alt+6")
        assert driver.document.undo_stack.count() == 0
    assert not driver.view.is_painting


def test_typed_band_is_painted_and_erased_with_keys(example_window):
    driver = example_window
    driver.selection.select_time(1, 1.5)
    paint_band(driver, 3000, 1000, "Talker 2")
    expected = np.full(read_paint(driver).shape, -1)
    expected[100:150, find_nearest_channels(1000) : find_nearest_channels(3000) + 1] = 1
    assert np.array_equal(read_paint(driver), expected)

    def erase_upper_part(dialog):
        press_dialog_keys("9 9 9 9 Return")
        assert "from 0 to 8000" in dialog.message_label.text()
        press_dialog_keys("Ctrl+A 2 0 0 0 Tab Tab End Return")

    run_modal_dialog(driver, "paint_time", erase_upper_part)
    expected[:, find_nearest_channels(2000) :] = -1
    assert np.array_equal(read_paint(driver), expected)
    run_modal_dialog(driver, "paint_time", lambda _: press_dialog_keys("Esc"))
    assert driver.document.undo_stack.count() == 2
