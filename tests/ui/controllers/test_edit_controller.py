import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from cochannel_gui.edits.items import Item
from cochannel_gui.errors import CochannelError
from cochannel_gui.evaluation.metrics import compute_si_sdr
from cochannel_gui.pipeline.masks import compute_section_masks, compute_segment_evidence
from cochannel_gui.settings import Stage
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.ui.controllers import edit_controller
from cochannel_gui.ui.controllers.edit_controller import parse_pitch_values
from cochannel_gui.ui.services.tasks import TaskKey
from tests.separation_helpers import get_stream


def compute_energy_fraction(result, unit_mask, talker, stage):
    """Return the fraction of the first section's energy in `unit_mask` that `talker` receives."""
    mask, energy = compute_section_masks(result, 0, stage)[talker], result.sections[0].energy
    return np.average(mask[unit_mask], weights=energy[unit_mask])


def compute_item_fraction(result, item, talker, stage):
    return compute_energy_fraction(result, item.get_unit_mask(result), talker, stage)


def draw_contour(driver, frames, pitch):
    geometry = driver.timeline.timeline_geometry
    coordinates = zip(geometry.frame_to_x(frames), geometry.pitch_to_y(pitch), strict=True)
    driver.drag_mouse(*(QPoint(round(x), round(y)) for x, y in coordinates))


@pytest.mark.inspect
def test_move_reassigns_stream_and_undo_restores_it(example_window):
    driver, item = example_window, example_window.find_loud_stream()
    driver.press_keys("C")
    driver.click_item(item)
    talker, fitness = item.get_talker(driver.result), driver.result.best_fitness[-1]
    image = driver.grab_timeline()
    start, stop = item.get_frame_range(driver.result)
    assert len(driver.capture_output("H")) / 160 == pytest.approx(stop - start, abs=9)
    assert "If moved: O" in driver.workspace.inspector_panel.label.text()
    driver.press_keys("X")
    assert item.get_lock_state(driver.result) == item.get_talker(driver.result) == 1 - talker
    assert driver.result.best_fitness[-1] < fitness
    assert driver.grab_timeline() != image
    for stage in Stage:
        assert compute_item_fraction(driver.result, item, 1 - talker, stage) > 0.7
    driver.press_keys("Ctrl+Z")
    assert (item.get_talker(driver.result), driver.result.best_fitness[-1]) == (talker, fitness)
    assert compute_item_fraction(driver.result, item, talker, Stage.REFINED) > 0.7


@pytest.mark.inspect
def test_segment_shows_evidence_and_can_be_moved(empty_window):
    driver = empty_window
    driver.trigger_action("example_fricatives")
    driver.press_keys("U")
    section, label = driver.result.sections[0], driver.workspace.inspector_panel.label
    talker_indices = driver.result.groupings[0].talker_indices
    energy_a, energy_b = compute_segment_evidence(section, talker_indices)
    unit_counts = np.bincount(section.segment_units.ravel())[1:]
    item = Item(0, int((unit_counts * (energy_b > energy_a)).argmax()), is_segment=True)
    driver.click_item(item)
    assert f"Ea = {energy_a[item.index]:,.0f}, Eb = {energy_b[item.index]:,.0f}<" in label.text()
    assert "<b>Talker 1</b>" in label.text()
    driver.press_keys("X")
    for stage in (Stage.UNVOICED, Stage.REFINED):
        assert compute_item_fraction(driver.result, item, 1, stage) == 1
    ambiguous_index = int((unit_counts * (energy_a + energy_b == 0)).argmax())
    driver.click_item(Item(0, ambiguous_index, is_segment=True))
    assert "Ambiguous" in label.text()


@pytest.mark.inspect
def test_lock_and_discard_apply_to_all_selected_streams(example_window):
    driver = example_window
    items = [driver.find_loud_stream(rank) for rank in (0, 1)]
    for item in items:
        driver.click_item(item, Qt.KeyboardModifier.ControlModifier)
    talkers = [item.get_talker(driver.result) for item in items]
    driver.press_keys("K")
    driver.enter_setting("lam", 0)
    assert [item.get_talker(driver.result) for item in items] == talkers
    driver.press_keys("Del")
    assert {item.get_lock_state(driver.result) for item in items} == {LockState.DISCARDED}
    for talker in (0, 1):
        assert compute_item_fraction(driver.result, items[0], talker, Stage.VOICED) == 0
    driver.press_keys("Del")
    assert {item.get_lock_state(driver.result) for item in items} == {LockState.UNLOCKED}


@pytest.mark.inspect
def test_split_divides_stream_at_cursor(example_window):
    driver, selection = example_window, example_window.selection
    stream_count = len(driver.talker_indices)
    driver.press_keys("]")
    while np.diff(selection.items[0].get_frame_range(driver.result)) < 12:
        driver.press_keys("]")
    start, stop = selection.items[0].get_frame_range(driver.result)
    driver.press_keys(". . . . . S")
    frame_ranges = [(stream.start, stream.stop) for stream in driver.result.sections[0].streams]
    assert len(frame_ranges) == stream_count + 1
    assert {(start, selection.cursor_frame), (selection.cursor_frame, stop)} <= set(frame_ranges)


@pytest.mark.inspect
def test_swap_exchanges_talkers_after_cursor(example_window):
    first, second = map(example_window.capture_playback, "12")
    example_window.click_timeline(example_window.get_time_point(1.2))
    example_window.press_keys("W")
    swapped = example_window.capture_playback("1")
    assert compute_si_sdr(first[:16000], swapped[:16000]) > 15
    assert compute_si_sdr(second[23000:], swapped[23000:]) > 15


@pytest.mark.inspect
def test_octave_shift_and_redraw_update_stream(example_window):
    driver, item = example_window, example_window.find_loud_stream()
    driver.click_item(item)
    stream, unit_mask = get_stream(driver.result, item), item.get_unit_mask(driver.result)
    driver.press_keys("Ctrl+Up")
    assert np.allclose(get_stream(driver.result, item).pitch, 2 * stream.pitch)
    assert (item.get_unit_mask(driver.result) != unit_mask).any()
    driver.press_keys("Ctrl+Z D Alt+Down Alt+Down")
    draw_contour(driver, stream.start + np.array([2, 5, 8]), np.full(3, 400))
    pitch = get_stream(driver.result, item).pitch
    assert pitch[2:9] == pytest.approx(400, rel=0.04)
    assert np.array_equal(pitch[9:], stream.pitch[9:])


@pytest.mark.inspect
def test_reestimation_adds_streams_until_none_remain(
    example_window, separation_with_missing_stream
):
    driver = example_window
    driver.document.open_result(separation_with_missing_stream)
    stream_counts = [len(driver.talker_indices)]
    while not driver.notice_text:
        driver.press_keys("R")
        stream_counts.append(len(driver.talker_indices))
    assert "no more pitch" in driver.notice_text
    assert stream_counts[0] < stream_counts[-2] == stream_counts[-1]
    assert driver.document.undo_stack.count() == len(stream_counts) - 2


@pytest.mark.inspect
def test_drawn_contour_recovers_units_of_discarded_stream(example_window):
    driver, item = example_window, example_window.find_loud_stream()
    stream, unit_mask = get_stream(driver.result, item), item.get_unit_mask(driver.result)
    talker = item.get_talker(driver.result)
    driver.click_item(item)
    driver.press_keys("Del Esc D")
    draw_contour(driver, np.arange(stream.start, stream.stop), stream.pitch)
    assert compute_energy_fraction(driver.result, unit_mask, talker, Stage.VOICED) > 0.8


@pytest.mark.inspect
def test_typed_and_imported_pitch_create_streams(example_window, tmp_path):
    driver = example_window
    driver.select_time(0.5, 0.8)
    driver.dialog_responses.append("300 330")
    driver.press_keys("Shift+D")
    streams = driver.result.sections[0].streams
    assert any((stream.pitch[0], stream.pitch[-1]) == (300, 330) for stream in streams)
    pitch = driver.context.score_model.ground_truth.pitch
    table = np.vstack([np.arange(pitch.shape[1]) / 100, pitch]).T
    np.savetxt(tmp_path / "f0.csv", table, delimiter=",")
    driver.trigger_action("import_pitch", [tmp_path / "f0.csv"])
    assert driver.result.sections[0].stream_lengths.sum() == np.count_nonzero(pitch)
    assert driver.scores.actual.min() > 11


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("120 135,5", [120, 135.5]),
        ("120,5", [120.5]),
        ("120,50 130", [120.5, 130]),
        ("120, 135.5 Hz", [120, 135.5]),
        ("120,135", [120, 135]),
        ("120.5,130,90", [120.5, 130, 90]),
    ],
)
def test_parse_pitch_values_accepts_both_decimal_marks(text, expected):
    assert parse_pitch_values(text) == expected


def test_parse_pitch_values_rejects_ambiguous_comma():
    with pytest.raises(CochannelError, match="ambiguous"):
        parse_pitch_values("120,90")


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_pitch_edit_is_drawn_before_its_result_arrives(example_window, is_cancelled):
    driver, item = example_window, example_window.find_loud_stream()
    driver.click_item(item)
    result, old_image = driver.result, driver.grab_timeline()
    with driver.tasks.hold_results(TaskKey.EDIT):
        driver.context.actions["octave_up"].trigger()
        scene = driver.timeline.scene
        assert driver.result is driver.document.displayed_result is result
        assert scene.selected_items == (item,)
        pitch = get_stream(scene.separation, item).pitch
        assert np.array_equal(pitch, 2 * get_stream(result, item).pitch)
        assert driver.timeline.grab().toImage() != old_image
        if is_cancelled:
            driver.tasks.cancel(TaskKey.EDIT)
    assert (driver.grab_timeline() == old_image) == is_cancelled
    assert driver.timeline.scene.separation is driver.result
    assert driver.document.undo_stack.count() == (not is_cancelled)


def test_long_range_edit_runs_in_a_worker_and_keeps_the_order_of_input(example_window, monkeypatch):
    driver, started_keys = example_window, []
    monkeypatch.setattr(edit_controller, "_MAX_FOREGROUND_EDIT_SECONDS", 0.5)
    driver.tasks.started.connect(lambda task_id: started_keys.append(task_id.key))
    driver.select_time(0.5, 1.5)
    driver.press_keys("5 7 Ctrl+Z 5", wait=False)
    driver.wait_until_idle()
    assert started_keys.count(TaskKey.EDIT) == 3
    assert driver.document.undo_stack.index() == 1
    assert driver.window.status_bar.currentMessage() == "Nothing changed."
    assert (driver.result.sections[0].range_states[52:148] == 0).all()
