"""Ten whole tasks of researchers, teachers and inspectors, by mouse alone and by keyboard alone."""

import csv
import re

import numpy as np
import parselmouth
import pytest
import soundfile
import soxr
from parselmouth.praat import call as call_praat

from cochannel_gui.edits.item_statistics import compute_item_evidence, row_to_item
from cochannel_gui.palette import TALKER_SHADES
from cochannel_gui.settings import Settings
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.panels.welcome_page import WelcomePage
from cochannel_gui.ui.timeline.layers import list_stream_colors
from tests.ui.timeline.helpers import find_color, grab_lane
from tests.ui.users import KeyboardUser, MouseUser


@pytest.fixture(params=[MouseUser, KeyboardUser])
def user(request, empty_window):
    return request.param(empty_window)


def open_example(user, index):
    user.press_button(user.driver.window.findChild(WelcomePage).example_grid.cards[index])
    user.driver.wait_until_idle()
    return user.driver


def open_penalty_example_with_gfcc(user):
    driver = open_example(user, 4)
    panel = driver.workspace.settings_panel
    user.press_button(panel.more_button)
    driver.wait_until_idle()
    user.choose_item(panel.controls.fields["features"], "GFCC")
    user.press_button(panel.more_button)
    return driver, panel


def capture_action(user, name):
    user.driver.audio_backend.output_blocks = []
    user.run_action(name)
    user.driver.wait_until_playback_ends()
    return user.driver.audio_backend.output_samples


def test_stereo_mixture_is_separated_and_exported(user, tmp_path, example_sources):
    driver, mixture = user.driver, soxr.resample(sum(example_sources["easy"]), 16000, 44100)
    soundfile.write(tmp_path / "in.wav", np.column_stack([mixture, mixture]), 44100)
    user.run_action("open", tmp_path / "in.wav")
    pixels = grab_lane(driver, Lane.PITCH)
    assert all(find_color(pixels, shades[0]).any() for shades in TALKER_SHADES)
    best_fitness = driver.workspace.search_panel.best_curve.getData()[1]
    assert best_fitness[-1] > best_fitness[0]
    user.run_dialog("export_talkers", lambda dialog: user.press_button(dialog.accept_button))
    for number in (1, 2):
        info = soundfile.info(tmp_path / f"in-talker{number}.wav")
        assert (info.frames, info.samplerate) == (len(mixture), 44100)


def test_mixed_utterances_show_snr_beside_ideal_grouping(user, dataset_directory):
    driver = user.driver

    def choose_voices(dialog):
        for index, button in enumerate(dialog.file_buttons):
            driver.dialog_responses.append(dataset_directory / f"s{index + 1}" / "easy.flac")
            user.press_button(button)
            driver.wait_until(lambda: not dialog.tasks.running_tasks)
        user.press_button(dialog.accept_button)

    user.run_dialog("mix", choose_voices)
    user.run_action("stage_unvoiced")
    for label in driver.workspace.talkers_panel.score_labels:
        snr, ideal_snr = re.fullmatch(r"SNR (.+) dB, ideal (.+)", label.text()).groups()
        assert label.isVisible() and 5 < float(snr) <= float(ideal_snr) + 0.5


def test_changed_settings_mark_streams_and_defaults_restore_them(user):
    driver = open_example(user, 4)
    panel, initial_talkers = driver.workspace.settings_panel, driver.talker_indices
    user.run_action("set_reference")
    for slider in panel.controls.sliders.values():
        user.move_slider_to_end(slider)
    assert driver.result.settings == Settings(lam=1, a=-2, b=100)
    user.press_button(panel.more_button)
    driver.wait_until_idle()
    user.choose_item(panel.controls.fields["features"], "GFCC")
    changed_count = np.count_nonzero(np.not_equal(driver.talker_indices, initial_talkers))
    assert driver.context.table_model.rows["is_changed"].sum() == changed_count > 0
    user.run_action("preset_default")
    driver.wait_until_idle()
    assert (driver.result.settings, driver.talker_indices) == (Settings(), initial_talkers)


def test_batch_lists_nine_results_and_explains_one_failure(user, tmp_path, example_sources):
    (input_directory := tmp_path / "in").mkdir()
    for index in range(9):
        samples = sum(example_sources["easy"])[1000 * index :][:8000]
        soundfile.write(input_directory / f"{index}.wav", samples, 16000)
    (input_directory / "broken.wav").write_text("not audio")

    def start_batch(dialog):
        user.enter_directory(dialog.input_field, input_directory)
        user.press_button(dialog.accept_button)

    user.run_dialog("separate_folder", start_batch)
    with (tmp_path / "in-separated" / "results.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows if row["error"]] == ["broken"]
    assert [(row["lambda"], row["seed"]) for row in rows if not row["error"]] == [("0.3", "0")] * 9
    panel = user.driver.window.batch_panel
    assert panel.report_button.isEnabled()
    assert panel.note_label.isVisible() and "broken.wav" in panel.note_label.text()


def test_paused_search_steps_one_generation(user):
    driver = open_example(user, 1)
    replay = driver.context.search_replay
    replay.set_replay_rate(0.01)  # so that it cannot advance before it is paused
    user.run_action("search", wait=False)
    assert replay.is_running
    user.run_action("search")
    for number in (2, 3, 4):
        user.run_action("step")
        assert driver.workspace.search_panel.status_label.text().startswith(f"Generation {number}:")
        assert driver.talker_indices == replay._build_grouping(number).talker_indices.tolist()


def test_lambda_of_one_zeroes_penalty_and_marks_overlaps(user):
    driver, panel = open_penalty_example_with_gfcc(user)
    user.run_action("layout_teach")

    def count_purple_pixels():
        red, green, blue = grab_lane(driver, Lane.PITCH).transpose(2, 0, 1)
        return np.count_nonzero((red > green + 25) & (blue > green + 25))

    initial_count = count_purple_pixels()
    user.move_slider_to_end(panel.controls.sliders["lam"])
    text = driver.workspace.objective_panel.formulas_label.text()
    assert "(1 − λ)·c·P = <b>0.000</b>" in text
    assert int(re.search(r"m = <b>(\d+)", text)[1]) > 20
    assert count_purple_pixels() > initial_count + 1000


def test_loop_stays_in_selection_and_figure_has_axes(user, tmp_path):
    driver = open_example(user, 0)
    player, positions = driver.context.player, []
    user.select_time(0.5, 1.5)
    start, end = driver.selection.time_range
    assert (start, end) == pytest.approx((0.5, 1.5), abs=0.01)
    user.run_action("loop")
    user.run_action("play")
    driver.wait_until(lambda: driver.audio_backend.output_blocks)
    driver.timeline.markers_changed.connect(lambda: positions.append(player.position_seconds))

    def wait_for_one_repeat():
        blocks, position_count = driver.audio_backend.output_blocks, len(positions)
        block_count = len(blocks) + 50  # of 20 ms
        driver.wait_until(lambda: len(positions) > position_count and len(blocks) > block_count)

    for source in ("talker1", "talker2", "mixture"):
        user.run_action(f"hear_{source}")
        assert driver.view.playback_source == source
        wait_for_one_repeat()
    assert player.is_playing and start - 1e-3 <= min(positions) <= max(positions) <= end + 1e-3
    user.run_action("play")
    driver.dialog_responses.append(tmp_path / "a.svg")
    user.run_dialog("export_figure", lambda dialog: user.press_button(dialog.accept_button))
    svg = (tmp_path / "a.svg").read_text("utf-8")
    assert all(text in svg for text in ("Time (s)", "Frequency (Hz)", "Talker 1", "Talker 2"))


def test_move_and_undo_change_color_objective_and_playback(user):
    driver = open_example(user, 0)
    item = driver.find_loud_stream()
    user.run_action("layout_teach")
    user.run_action("hear_talker1")
    user.select_item(item)
    assert abs(capture_action(user, "hear_alone")).max() > 0.01

    def observe_state():
        colors = list_stream_colors(driver.result, 0, driver.timeline.render_options)
        formulas = driver.workspace.objective_panel.formulas_label.text()
        return colors[item.index], formulas, capture_action(user, "play").tobytes()

    initial_state = observe_state()
    user.run_action("move")
    assert all(new != old for new, old in zip(observe_state(), initial_state, strict=True))
    user.run_action("undo")
    assert observe_state() == initial_state


def test_segments_show_energies_or_ambiguity(user):
    driver = open_example(user, 3)
    user.run_action("unvoiced")
    rows, label = driver.context.table_model.rows, driver.workspace.inspector_panel.label
    rows = np.sort(rows[rows["is_segment"]], order="energy")[::-1]
    first_talker_item = row_to_item(rows[rows["talker"] == 0][0])
    ambiguous_item = row_to_item(rows[rows["talker"] == -1][0])
    energy_a, energy_b = compute_item_evidence(driver.result, first_talker_item)
    assert energy_b > energy_a
    patterns = {first_talker_item: r"points to Talker 1.*Ea = .*Eb = ", ambiguous_item: "Ambiguous"}
    for item in sorted(patterns, key=lambda item: item.get_frame_range(driver.result)):
        user.select_item(item)
        assert re.search(patterns[item], label.text())


def test_corrections_survive_rerun_and_reopening_and_reach_praat(user, tmp_path):
    driver = open_example(user, 0)
    moved_item, locked_item = sorted(map(driver.find_loud_stream, (0, 1)))
    for item, action_name in ((moved_item, "move"), (locked_item, "lock")):
        user.select_item(item)
        user.run_action(action_name)
    expected_talkers = driver.talker_indices
    user.run_action("search")
    user.run_action("save", tmp_path / "a.cochannel")
    user.run_action("example_crossing")
    user.run_action("open", tmp_path / "a.cochannel")
    assert driver.talker_indices == expected_talkers
    assert np.flatnonzero(driver.result.sections[0].is_locked).tolist() == [
        moved_item.index,
        locked_item.index,
    ]
    user.run_action("export_textgrid", tmp_path / "a.TextGrid")
    grid = parselmouth.read(str(tmp_path / "a.TextGrid"))
    assert call_praat(grid, "Get number of tiers") == 5
    for item in (moved_item, locked_item):
        tier, (start, stop) = (
            item.get_talker(driver.result) + 1,
            item.get_frame_range(driver.result),
        )
        interval = call_praat(grid, "Get interval at time", tier, (start + stop) / 200)
        assert call_praat(grid, "Get label of interval", tier, interval)
        assert call_praat(grid, "Get start time of interval", tier, interval) <= start / 100
        assert call_praat(grid, "Get end time of interval", tier, interval) >= stop / 100 - 0.011
