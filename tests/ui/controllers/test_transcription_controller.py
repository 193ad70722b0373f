from dataclasses import replace

import numpy as np
import pytest

from cochannel_gui.core.turns import Turns
from cochannel_gui.ui.models import turn_model
from cochannel_gui.ui.models.view_state import PlaybackSource
from tests.ui.annotating import get_editor, get_labels, transcribe_turns, type_label


@pytest.fixture
def set_turns(example_window, monkeypatch):
    def set_turn_times(*talker_times):
        turns = Turns(tuple(map(np.array, talker_times)))
        monkeypatch.setattr(turn_model, "find_turns", lambda *_: turns)
        # The model finds turns only when one of their inputs changes.
        pause_seconds = (result := example_window.result).shortest_pause_seconds + 0.1
        example_window.document.set_result(replace(result, shortest_pause_seconds=pause_seconds))
        example_window.wait_until_idle()

    return set_turn_times


@pytest.fixture
def driver(example_window, set_turns):
    set_turns([(0.1, 0.6), (1.2, 1.5)], [(0.5, 1.0)])
    return example_window


def test_turns_are_typed_into_tied_tiers(driver):
    transcribe_turns(driver, "one", "two", "three")
    assert get_labels(driver) == {
        "Talker 1 text": [(0.1, 0.6, "one"), (1.2, 1.5, "three")],
        "Talker 2 text": [(0.5, 1, "two")],
    }
    assert [tier.talker_index for tier in driver.result.tiers] == [0, 1]
    assert driver.document.undo_stack.count() == 3
    assert driver.timeline.hasFocus()


def test_empty_text_makes_no_label_and_removes_existing_one(driver):
    transcribe_turns(driver, "", " ", "")
    assert (driver.result.tiers, driver.document.is_modified) == ((), False)
    driver.press_keys("Home Ctrl+Return A Return Shift+Return")
    assert get_editor(driver).toPlainText() == "a"
    driver.press_keys("Backspace Return")
    type_label(driver, "kept", "Esc")
    assert get_labels(driver) == {"Talker 1 text": [], "Talker 2 text": [(0.5, 1, "kept")]}


def test_turn_is_revealed_played_and_replayed(driver):
    driver.timeline.show_range(0, 0.2)
    driver.selection.set_cursor(0.7)
    driver.press_keys("1")
    samples = driver.capture_output("Ctrl+Return")
    assert driver.selection.time_range == (0.5, 1)
    assert driver.timeline.start_seconds <= 0.5 < 1 <= driver.timeline.end_seconds
    assert driver.view.playback_source == PlaybackSource.TALKER_2
    assert samples.any() and np.array_equal(driver.capture_output("Tab"), samples)
    driver.press_keys("Esc")
    assert np.array_equal(driver.capture_output("Space"), samples)


def test_changed_turns_keep_each_text_once(driver, set_turns):
    transcribe_turns(driver, "one", "two", "three")
    set_turns([(0.05, 0.3), (0.4, 0.7)], [(0.45, 1.1)])
    driver.press_keys("Home")
    transcribe_turns(driver, "1", "2", "3")
    assert get_labels(driver) == {
        "Talker 1 text": [(0.1, 0.6, "one1"), (1.2, 1.5, "three3")],
        "Talker 2 text": [(0.5, 1, "two2")],
    }


def test_tier_from_turns_is_transcribed(driver):
    driver.trigger_action("turn_tier_1")
    transcribe_turns(driver, "one")
    assert get_labels(driver) == {"Talker 1 text": [(0.1, 0.6, "one"), (1.2, 1.5, "")]}


def test_cursor_after_last_turn_is_refused(driver):
    driver.press_keys("End Ctrl+Return")
    assert "no turn" in driver.notice_text and get_editor(driver).isHidden()
