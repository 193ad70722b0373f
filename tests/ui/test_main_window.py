import os
import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cochannel_gui.io.project.reader import load_project
from cochannel_gui.ui.models.view_state import PlaybackSource
from cochannel_gui.ui.services.preferences import get_recent_files
from cochannel_gui.ui.services.tasks import TaskKey
from tests.ui.driver import FAST_REPLAY_RATE, LEFT_BUTTON, NO_MODIFIER
from tests.ui.random_walk import run_random_walk


def drop_url(driver, url):
    data, action = QMimeData(), Qt.DropAction.CopyAction
    data.setUrls([url])
    for event_class in (QDragEnterEvent, QDropEvent):
        event = event_class(QPointF(300, 300), action, data, LEFT_BUTTON, NO_MODIFIER)
        QApplication.sendEvent(driver.window, event)
    driver.wait_until_idle()


def test_dropped_file_opens_and_preferences_persist(empty_window, mixture_path):
    drop_url(empty_window, QUrl.fromLocalFile(mixture_path))
    assert "mixture.wav" in empty_window.window.windowTitle()
    empty_window.press_keys("Ctrl+D")
    empty_window.close_window()
    empty_window.open_window()
    assert (get_recent_files(), empty_window.view.is_dark) == ([mixture_path], True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names of arbitrary bytes")
def test_dropped_file_with_non_utf8_name_opens(empty_window, mixture_path):
    path = mixture_path.rename(mixture_path.with_name(os.fsdecode(b"caf\xe9.wav")))
    drop_url(empty_window, QUrl.fromEncoded(path.as_uri().encode()))
    assert "caf%E9.wav" in empty_window.window.windowTitle()
    assert get_recent_files() == [path]


def test_open_and_quit_cancel_running_tasks(example_window, long_mixture_path, mixture_path):
    driver, replay = example_window, example_window.context.search_replay
    replay.set_replay_rate(1)
    driver.press_keys("L Space G", wait=False)
    driver.open_file(long_mixture_path, wait=False)
    driver.wait_until(lambda: driver.result.recording.name == "long.wav")
    assert not driver.context.player.is_playing and not replay.is_running
    replay.set_replay_rate(FAST_REPLAY_RATE)
    driver.open_file(mixture_path)
    assert (driver.result.recording.name, len(driver.result.sections)) == ("mixture.wav", 1)
    driver.open_file(long_mixture_path, wait=False)
    driver.wait_until(lambda: driver.tasks.is_running(TaskKey.ANALYZE))
    driver.press_keys("Space Ctrl+Q", wait=False)
    assert not driver.window.isVisible()
    assert not driver.tasks.running_tasks and not driver.questions


def test_single_key_shortcuts_are_inactive_in_text_field(example_window):
    example_window.press_keys("N")
    example_window.enter_text(example_window.workspace.talkers_panel.name_fields[0], "Max 1 Klug")
    assert example_window.result.talker_names[0] == "Max 1 Klug"
    assert example_window.view.playback_source == PlaybackSource.MIXTURE
    assert example_window.result.sections[0].is_unlocked.all()


def test_export_and_save_commit_typed_text(example_window, project_path, tmp_path):
    field = example_window.workspace.talkers_panel.name_fields[0]
    example_window.type_text(field, "An")
    example_window.dialog_responses.append(tmp_path / "a.TextGrid")
    example_window.press_keys("Ctrl+T")
    assert 'name = "An"' in (tmp_path / "a.TextGrid").read_text()
    QTest.keyClicks(field, "a")
    example_window.press_keys("Ctrl+S")
    assert load_project(project_path).talker_names[0] == "Ana"
    assert not example_window.document.is_modified


def test_random_input_keeps_caches_consistent(example_window, tmp_path):
    run_random_walk(example_window, step_count=150, seed=1, directory=tmp_path)
