from unittest.mock import Mock

import numpy as np
import pympi
import pytest
import soundfile
import soxr
from scipy.io import loadmat

from cochannel_gui.core.annotations import list_annotations
from cochannel_gui.evaluation.metrics import compute_si_sdr
from cochannel_gui.io.pitch.reader import read_pitch_tracks
from cochannel_gui.io.pitch.writer import build_talker_pitch
from cochannel_gui.pipeline.masks import compute_section_masks
from cochannel_gui.settings import Stage
from cochannel_gui.ui.dialogs.questions import Button
from cochannel_gui.ui.models import turn_model
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline import figure
from cochannel_gui.ui.timeline.color_table import COLOR_COUNT, LEVEL_COUNT
from tests.io.text_helpers import read_annotations
from tests.ui.annotating import build_tier, show_tiers, type_label
from tests.ui.corrections import correct_time
from tests.ui.modal_dialogs import export_audio, export_figure


@pytest.mark.inspect
def test_stereo_file_is_separated_and_exported_at_its_sample_rate(
    empty_window, tmp_path, example_sources
):
    driver, mixture = empty_window, soxr.resample(sum(example_sources["easy"]), 16000, 44100)
    soundfile.write(tmp_path / "in.wav", np.column_stack([mixture, mixture]), 44100)
    driver.open_file(tmp_path / "in.wav")
    assert "mean of channels 1, 2" in driver.window.status_bar.format_label.text()
    assert (
        len(
            np.unique(driver.timeline.renderer.image_cache.layer_image // LEVEL_COUNT % COLOR_COUNT)
        )
        > 4
    )
    best_fitness = driver.workspace.search_panel.best_curve.getData()[1]
    assert best_fitness[-1] > best_fitness[0]
    export_audio(driver, tmp_path / "out")
    (first, first_rate), (second, second_rate) = (
        soundfile.read(tmp_path / f"out-talker{number}.wav") for number in (1, 2)
    )
    assert first_rate == second_rate == 44100
    assert compute_si_sdr(mixture, first + second) > 40


@pytest.mark.inspect
def test_exported_annotations_and_masks_round_trip(example_window, tmp_path):
    driver = example_window
    driver.select_time(0.5, 1)
    driver.press_keys("Ctrl+B")
    type_label(driver, "<i>word</i>")
    driver.trigger_action("export_labels", tmp_path / "a.txt")
    driver.press_keys("Ctrl+Z")
    driver.trigger_action("import_labels", tmp_path / "a.txt")
    texts = {annotation.text for annotation in read_annotations(tmp_path / "a.txt")}
    assert texts == {"<i>word</i>", "Talker 1", "Talker 2"}
    assert [label.text for label in list_annotations(driver.result.tiers)] == ["<i>word</i>"]
    assert Lane.ANNOTATIONS in driver.timeline.timeline_geometry.lane_rects
    for name, read_arrays in (("a.npz", np.load), ("a.mat", loadmat)):
        driver.trigger_action("export_masks", tmp_path / name)
        expected_mask = compute_section_masks(driver.result, 0, Stage.REFINED)[1]
        assert np.array_equal(read_arrays(tmp_path / name)["talker2"].T, expected_mask)


def test_export_suggests_unused_file_name(empty_window, mixture_path):
    mixture_path.with_suffix(".TextGrid").write_text("the user's transcript")
    empty_window.open_file(mixture_path)
    for expected_name in ("mixture-separated.TextGrid", "mixture-separated-2.TextGrid"):
        empty_window.trigger_action("export_textgrid", lambda: empty_window.suggested_path)
        assert empty_window.suggested_path == mixture_path.with_name(expected_name)


def test_eaf_export_links_audio_beside_it_and_asks_before_replacing(example_window, tmp_path):
    driver, existing_path = example_window, tmp_path / "a-talker2.wav"
    existing_path.write_text("the user's audio")
    driver.trigger_action("export_eaf", tmp_path / "a.eaf", Button.No)
    assert driver.questions == ["Replace the existing file a-talker2.wav?"]
    assert (list(tmp_path.glob("a*")), existing_path.read_text()) == (
        [existing_path],
        "the user's audio",
    )
    driver.trigger_action("export_eaf", tmp_path / "a.eaf", Button.Yes)
    links = pympi.Eaf(tmp_path / "a.eaf").get_linked_files()
    paths = [tmp_path / link["RELATIVE_MEDIA_URL"] for link in links]
    assert [soundfile.info(path).subtype for path in paths] == ["PCM_16"] * 2
    mixture = sum(soundfile.read(path)[0] for path in paths)
    assert compute_si_sdr(driver.result.recording.samples, mixture) > 40


@pytest.mark.parametrize(("name", "suffix"), [("pitch_tier", "PitchTier"), ("pitch_csv", "csv")])
def test_pitch_export_writes_file_for_each_talker(example_window, tmp_path, name, suffix):
    example_window.trigger_action(f"export_{name}", tmp_path / f"a.{suffix}")
    for index in (0, 1):
        expected = build_talker_pitch(example_window.result, index)
        path = tmp_path / f"a-talker{index + 1}.{suffix}"
        assert np.array_equal(read_pitch_tracks([path], len(expected)), [expected])
    example_window.trigger_action(f"export_{name}", tmp_path / f"a.{suffix}", Button.No)
    assert f"a-talker1.{suffix} and a-talker2.{suffix}" in example_window.questions[0]


def test_export_of_result_a_has_tiers_that_were_added_later(example_window, tmp_path):
    driver = example_window
    driver.press_keys("A")
    show_tiers(driver, build_tier("words", (0, 1, "later")))
    driver.press_keys("B")
    assert driver.document.is_showing_reference
    driver.trigger_action("export_textgrid", tmp_path / "a.TextGrid")
    assert (0, 1, "later") in read_annotations(tmp_path / "a.TextGrid")


def test_figure_has_turns_of_last_edit_before_window_does(example_window, tmp_path, monkeypatch):
    driver, old_turns = example_window, example_window.context.turn_model.turns
    monkeypatch.setattr(turn_model, "find_turns", lambda *_, **__: old_turns)
    monkeypatch.setattr(figure, "write_figure", write_spy := Mock(wraps=figure.write_figure))
    correct_time(driver, 0, driver.result.recording.duration_seconds, "6")
    export_figure(driver, tmp_path / "a.svg")
    turns = write_spy.call_args.args[0].scene.turns
    assert [len(times) for times in turns.talker_times] == [0, 1]
