import os
from dataclasses import replace

import parselmouth
import pytest
from parselmouth.praat import call

from cochannel_gui.io.labels.speech_intervals import find_speech_intervals
from cochannel_gui.io.project.reader import load_project
from cochannel_gui.io.project.writer import save_project
from cochannel_gui.pipeline import analysis
from cochannel_gui.ui.controllers import save_controller
from cochannel_gui.ui.dialogs.questions import Button
from cochannel_gui.ui.services.tasks import TaskKey


@pytest.mark.inspect
def test_edits_persist_through_search_save_reopen_and_export(example_window, tmp_path):
    driver, item = example_window, example_window.find_loud_stream(1)
    driver.click_item(item)
    driver.press_keys("X G")
    driver.enter_setting("seed", 5)
    driver.enter_text(driver.workspace.talkers_panel.name_fields[0], 'Ann "A"')
    talker_indices, talker = driver.talker_indices, item.get_talker(driver.result)
    driver.dialog_responses.append(Button.Cancel)
    driver.press_keys("Ctrl+Q")
    assert driver.window.isVisible()
    driver.dialog_responses.append(tmp_path / "work")
    driver.press_keys("Ctrl+S")
    driver.trigger_action("example_same-sex")
    driver.open_file(tmp_path / "work.cochannel")
    assert len(driver.questions) == 1
    assert "work.cochannel" in driver.window.windowTitle()
    assert (driver.talker_indices, item.get_lock_state(driver.result)) == (talker_indices, talker)
    driver.trigger_action("export_textgrid", tmp_path / "work.TextGrid")
    grid = parselmouth.read(str(tmp_path / "work.TextGrid"))
    assert (call(grid, "Get number of tiers"), call(grid, "Get tier name", 1)) == (5, 'Ann "A"')
    for start, end, name in find_speech_intervals(driver.result, 0):
        interval = call(grid, "Get interval at time", 1, (start + end) / 2)
        assert call(grid, "Get label of interval", 1, interval) == name
        assert call(grid, "Get end time of interval", 1, interval) == end


def test_different_edit_during_save_leaves_document_modified(
    example_window, project_path, gate_function
):
    write_gate = gate_function(save_controller, "save_project")
    example_window.press_keys("Ctrl+B A Return Ctrl+S Ctrl+Z Ctrl+B B Return", wait=False)
    write_gate.set()
    example_window.wait_until_idle()
    assert example_window.document.is_modified


def test_save_asks_before_replacing_project_changed_on_disk(example_window, project_path, tmp_path):
    driver = example_window
    driver.press_keys("N K Ctrl+S")
    assert not driver.questions
    status = project_path.stat()
    save_project(replace(driver.result, talker_names=("Talker 8", "Talker 9")), project_path)
    os.utime(project_path, ns=(status.st_atime_ns, status.st_mtime_ns))
    driver.press_keys("N K")
    driver.trigger_action("save", Button.Cancel)
    assert "changed on disk" in driver.questions[0]
    assert driver.document.is_modified
    driver.trigger_action("save", Button.No, tmp_path / "copy.cochannel")
    assert driver.suggested_path.name == "work-2.cochannel"
    assert load_project(project_path).talker_names[0] == "Talker 8"
    assert (~load_project(tmp_path / "copy.cochannel").sections[0].is_unlocked).sum() == 2


@pytest.mark.parametrize("is_cancelled", [True, False])
def test_quit_saves_incomplete_analysis_without_waiting(
    empty_window, mixture_path, tmp_path, gate_function, is_cancelled
):
    driver, analysis_gate = empty_window, gate_function(analysis, "analyze_section")
    driver.open_file(mixture_path, wait=False)
    driver.wait_until(lambda: driver.tasks.is_running(TaskKey.ANALYZE))
    driver.wait_until(driver.workspace.talkers_panel.isVisible)
    if is_cancelled:
        driver.click_widget(driver.window.status_bar.progress_indicator.cancel_button)
    driver.type_text(driver.workspace.talkers_panel.name_fields[0], "Ana")
    driver.dialog_responses += [Button.Save, tmp_path / "work.cochannel"]
    driver.press_keys("Ctrl+Q", wait=False)
    driver.wait_until(lambda: not driver.window.isVisible())
    analysis_gate.set()
    driver.close_window()
    driver.open_window()
    driver.open_file(tmp_path / "work.cochannel")
    assert (driver.result.talker_names[0], driver.result.talker_count) == ("Ana", 2)
    assert driver.document.project_path == tmp_path / "work.cochannel"


def test_cancelled_save_on_quit_keeps_window_open(example_window, project_path, gate_function):
    driver, write_gate = example_window, gate_function(save_controller, "save_project")
    driver.press_keys("N K")
    driver.dialog_responses.append(Button.Save)
    driver.press_keys("Ctrl+Q", wait=False)
    driver.click_widget(driver.window.status_bar.progress_indicator.cancel_button)
    write_gate.set()
    driver.wait_until_thread_exits(TaskKey.SAVE)
    assert driver.window.isVisible() and driver.document.is_modified
    driver.press_keys("Ctrl+S")
    assert driver.window.isVisible() and not driver.document.is_modified


def test_failed_save_on_quit_keeps_window_open(example_window, tmp_path, monkeypatch):
    example_window.press_keys("N X")
    path = tmp_path / "protected.cochannel"
    path.write_text("original")
    monkeypatch.setattr("os.access", lambda *_: False)
    example_window.dialog_responses += [Button.Save, path]
    example_window.press_keys("Ctrl+Q")
    assert "read-only" in example_window.notice_text
    assert example_window.window.isVisible() and example_window.document.is_modified
    assert path.read_text() == "original"
