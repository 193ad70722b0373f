import numpy as np
import pytest

from cochannel_gui.core.turns import Turns
from cochannel_gui.edits.doubtful_ranges import find_doubtful_ranges
from cochannel_gui.edits.item_statistics import row_to_item
from cochannel_gui.ui.controllers import navigation_controller
from cochannel_gui.ui.services.tasks import TaskKey
from tests.ui.corrections import read_range_states


@pytest.mark.inspect
def test_next_uncertain_selects_streams_by_descending_uncertainty(example_window):
    rows = example_window.context.table_model.rows
    for row_index in np.argsort(-rows["uncertainty"])[:3]:
        example_window.press_keys("N")
        assert example_window.selection.items == (row_to_item(rows[row_index]),)


def test_next_uncertain_range_visits_each_time_once(empty_window, long_mixture_path):
    driver = empty_window
    driver.open_file(long_mixture_path)
    ranges, duration = find_doubtful_ranges(driver.result), driver.result.recording.duration_seconds
    assert len(ranges) > 2
    for start, end in ranges:
        driver.press_keys("Shift+N")
        low, high = driver.selection.time_range
        assert (low, high) == (max(start, 0), min(end, duration))
        assert driver.timeline.start_seconds <= low < high <= driver.timeline.end_seconds
        assert driver.timeline.duration_seconds == pytest.approx(end - start + 1.4)
    driver.press_keys("Shift+N")
    assert "No unvisited doubtful time" in driver.window.status_bar.currentMessage()
    driver.press_keys("Shift+N")
    assert driver.selection.time_range == tuple(np.clip(ranges[0], 0, duration))


def test_zoom_to_selection_fits_selected_stream(example_window):
    item = example_window.find_loud_stream()
    example_window.click_item(item)
    example_window.press_keys("Ctrl+E")
    start, stop = item.get_frame_range(example_window.result)
    assert example_window.timeline.duration_seconds == pytest.approx((stop - start) / 100 + 0.3)


def test_turn_and_overlap_keys_step_through_nested_and_equal_start_turns(
    example_window, monkeypatch
):
    driver, timeline = example_window, example_window.timeline
    turns = Turns((np.array([[0, 1.0], [1.5, 2.0]]), np.array([[0, 0.3], [0.5, 0.7], [1.5, 2.0]])))
    monkeypatch.setattr(driver.context.turn_model, "get_current_turns", lambda: turns)
    timeline.show_range(0, 0.4)
    for key, expected_range, expected_message in (
        ("J", (0, 0.3), "Turn 1 of 5: Talker 2"),
        ("J", (0, 1), "Turn 2 of 5: Talker 1"),
        ("J", (0.5, 0.7), "Turn 3 of 5: Talker 2"),
        ("J", (1.5, 2), "Turn 4 of 5: Talker 1"),
        ("J", (1.5, 2), "There is no later turn."),
        ("Shift+J", (0.5, 0.7), "Turn 3 of 5: Talker 2"),
        ("Shift+J", (0, 1), "Turn 2 of 5: Talker 1"),
        ("O", (0.5, 0.7), "Overlap 2 of 3"),
        ("Shift+O", (0, 0.3), "Overlap 1 of 3"),
        ("Shift+O", (0, 0.3), "There is no earlier overlap."),
    ):
        driver.press_keys(key)
        assert driver.selection.time_range == expected_range
        assert driver.window.status_bar.currentMessage() == expected_message
        assert timeline.start_seconds <= expected_range[0] < timeline.end_seconds


def test_selected_turn_is_played_and_corrected(example_window):
    driver = example_window
    start, end, talker = driver.context.turn_model.turns.sequence[0]
    samples = driver.capture_output("J Space")
    assert len(np.trim_zeros(samples)) == pytest.approx((end - start) * 16000, abs=160)
    driver.press_keys("65"[talker])
    assert (read_range_states(driver)[round(start * 100) : round(end * 100)] == 1 - talker).all()


@pytest.mark.parametrize("key", ["N", "Shift+N", "J", "O"])
def test_command_waits_for_the_worker_if_many_sections_are_outdated(
    example_window, monkeypatch, key
):
    driver, selection, result = example_window, example_window.selection, example_window.result
    driver.press_keys(key)
    expected = selection.items, selection.time_range
    assert any(expected)
    monkeypatch.setattr(navigation_controller, "_MAX_FOREGROUND_SECTION_COUNT", 0)
    monkeypatch.setattr(driver.context.turn_model, "count_outdated_sections", lambda: count)
    for later_keys, expected_selection in (("", expected), ("Esc", ((), None))):
        count = 1
        with driver.tasks.hold_results(TaskKey.TABLE), driver.tasks.hold_results(TaskKey.TURNS):
            driver.document.open_result(result)
            driver.press_keys(key, wait=False)
            assert (selection.items, selection.time_range) == ((), None)
            assert "Reading the whole recording" in driver.window.status_bar.currentMessage()
            driver.press_keys(later_keys, wait=False)
        count = 0
        driver.wait_until_idle()
        assert (selection.items, selection.time_range) == expected_selection
        assert "Reading" not in driver.window.status_bar.currentMessage()
