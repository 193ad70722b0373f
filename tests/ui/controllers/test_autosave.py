import shutil

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPushButton

from cochannel_gui.ui.controllers import autosave
from cochannel_gui.ui.services.tasks import TaskKey


@pytest.fixture(autouse=True)
def shorten_autosave_delay(example_window, monkeypatch):
    monkeypatch.setattr(autosave, "AUTOSAVE_DELAY_SECONDS", 0.05)
    example_window.window.controllers.autosave.clear()  # stops the timer that has the full delay


def wait_until_autosaved(driver):
    timer = driver.window.controllers.autosave.findChild(QTimer)
    driver.wait_until(
        lambda: not timer.isActive() and not driver.tasks.is_running(TaskKey.AUTOSAVE)
    )


def test_autosave_restores_edits_after_crash(example_window):
    driver = example_window
    for file_name in ("base.cochannel", "edits.cochannel"):
        driver.press_keys("N X")
        wait_until_autosaved(driver)
        assert any(driver.autosave_root.glob(f"*/{file_name}"))
    assert not autosave.find_orphaned_autosaves()
    lock_states = driver.result.sections[0].lock_states.tolist()
    talker_indices = driver.talker_indices
    (directory,) = driver.autosave_root.iterdir()
    shutil.copytree(
        directory, directory.with_name("crashed"), ignore=shutil.ignore_patterns("lock")
    )
    driver.close_window()
    driver.open_window()
    buttons = driver.window.autosave_banner.findChildren(QPushButton)
    driver.click_widget(next(button for button in buttons if button.text() == "Restore"))
    assert driver.result.sections[0].lock_states.tolist() == lock_states
    assert driver.talker_indices == talker_indices
    assert driver.document.is_modified


def test_autosave_is_deleted_when_document_is_clean(example_window):
    for keys, is_modified in (("N X", True), ("Ctrl+Z", False), ("N X", True)):
        example_window.press_keys(keys)
        wait_until_autosaved(example_window)
        assert any(example_window.autosave_root.glob("*/base.cochannel")) == is_modified
        assert example_window.document.is_modified == is_modified
