import numpy as np
import pytest
import soundfile

from cochannel_gui.evaluation.metrics import compute_si_sdr_improvement
from cochannel_gui.pipeline.waveforms import render_talkers
from cochannel_gui.settings import Stage
from cochannel_gui.ui.controllers import analysis_controller, comparison_controller
from cochannel_gui.ui.dialogs.questions import Button
from cochannel_gui.ui.models.item_table_model import COLUMNS
from cochannel_gui.ui.models.view_state import Layer
from cochannel_gui.ui.panels.panel_id import PanelId
from cochannel_gui.ui.services.tasks import TaskKey
from cochannel_gui.ui.timeline.layers import LAYER_SPECS
from cochannel_gui.ui.timeline.legend import list_legend_entries
from tests.ui.annotating import get_labels, type_label
from tests.ui.modal_dialogs import export_audio
from tests.ui.touring import read_text

SWAP_FRAME = 170


def write_outputs(directory, waveforms):
    directory.mkdir(exist_ok=True)
    paths = [directory / f"talker{number}.wav" for number in (1, 2)]
    for path, waveform in zip(paths, waveforms, strict=True):
        soundfile.write(path, waveform, 16000, "FLOAT")
    return paths


def render_result(driver):
    return render_talkers(driver.result, Stage.REFINED, 0, len(driver.result.recording.samples))


def list_legend_texts(driver):
    timeline = driver.timeline
    return [entry.text for entry in list_legend_entries(timeline.scene, timeline.fontMetrics())]


def compute_color_fractions(driver, color_indices):
    """Return the fraction of energy in these colors of the layer, before and after SWAP_FRAME."""
    options, result = driver.timeline.render_options, driver.document.displayed_result
    is_colored = np.isin(LAYER_SPECS[options.layer].color_units(result, 0, options), color_indices)
    parts = (np.split(array, [SWAP_FRAME]) for array in (is_colored, result.sections[0].energy))
    return [np.average(flags, weights=energy) for flags, energy in zip(*parts, strict=True)]


@pytest.fixture
def outputs(example_window):
    """Noisy copies of the window's talkers, which change places at SWAP_FRAME."""
    waveforms = render_result(example_window)
    waveforms[:, SWAP_FRAME * 160 :] = waveforms[::-1, SWAP_FRAME * 160 :]
    waveforms += np.random.default_rng(0).normal(0, 0.0005, waveforms.shape)
    return waveforms - waveforms.mean(axis=1, keepdims=True)


@pytest.fixture
def output_paths(outputs, tmp_path):
    return write_outputs(tmp_path / "Tas{0}&Net", outputs[::-1])


def test_outputs_are_heard_scored_and_exported(example_window, outputs, output_paths, tmp_path):
    driver, result = example_window, example_window.result
    our_score, our_samples = driver.scores.actual.mean(), driver.capture_playback("1")
    driver.trigger_action("import_outputs", output_paths)
    assert list_legend_texts(driver)[0] == "Outputs of Tas{0}&Net:"
    assert driver.workspace.talkers_panel.status_label.text() == "Outputs of Tas{0}&Net"
    expected_score = compute_si_sdr_improvement(result.sources, result.recording.samples, outputs)
    assert driver.scores.actual.mean() == pytest.approx(expected_score, abs=0.01)
    assert "ideal" not in driver.workspace.talkers_panel.score_labels[0].text()
    for keys, talker in (("1", 0), ("2", 1), ("V 1", 0), ("V V 2", 1)):
        samples = driver.capture_playback(keys).ravel()
        assert np.corrcoef(samples[: outputs.shape[1]], outputs[talker])[0, 1] > 0.9999
    assert driver.document.export_stem.endswith("-Tas_0_Net")
    export_audio(driver, tmp_path / "a")
    assert np.allclose(soundfile.read(tmp_path / "a-talker2.wav")[0], outputs[1], atol=1e-6)
    assert np.array_equal(driver.capture_playback("B 1"), our_samples)
    assert driver.scores.actual.mean() == our_score
    assert driver.result is result and not driver.document.is_modified


def test_layers_and_table_show_where_the_outputs_differ(example_window, output_paths):
    driver = example_window
    assert not driver.context.actions["layer_differences"].isEnabled()
    driver.trigger_action("import_outputs", output_paths)
    for keys in ("E", "Shift+E", "B"):
        driver.press_keys(keys)
        before, after = compute_color_fractions(driver, [2, 3])
        assert before < 0.1 and after > 0.9
        rows = driver.context.table_model.rows
        assert not rows["is_changed"][rows["end"] < SWAP_FRAME / 100].any()
        assert rows["is_changed"][rows["start"] > SWAP_FRAME / 100].sum() > 1
    assert list_legend_texts(driver)[0] == "Against Tas{0}&Net:"
    driver.press_keys("Shift+A")
    assert driver.timeline.render_options.layer == Layer.TALKERS


def test_panels_show_no_objective_for_the_outputs(example_window, output_paths):
    driver, workspace = example_window, example_window.workspace
    driver.trigger_action("import_outputs", output_paths)
    driver.press_keys("Alt+2")
    driver.click_item(driver.find_loud_stream())
    assert "Tas{0}&Net gives" in read_text(workspace.inspector_panel.label)
    driver.show_panel(PanelId.OBJECTIVE)
    assert workspace.objective_panel.formulas_label.text().endswith("have no J.")
    driver.show_panel(PanelId.SEARCH)
    assert workspace.search_panel.status_label.text().endswith("have no search")
    assert not driver.context.search_replay.generations
    assert not driver.context.actions["next_uncertain"].isEnabled()
    model, fields = driver.context.table_model, [column.field for column in COLUMNS]
    assert [model.index(0, fields.index(f)).data() for f in ("margin", "uncertainty")] == ["", ""]


def test_files_are_chosen_in_turn_or_as_one(example_window, outputs, output_paths, tmp_path):
    driver = example_window
    driver.trigger_action("import_outputs", output_paths[:1], output_paths[1])
    assert np.allclose(driver.document.displayed_result.waveforms, outputs, atol=1e-6)
    soundfile.write(tmp_path / "both.flac", outputs.T * [-0.5, 0.1], 16000, "PCM_24")
    driver.trigger_action("import_outputs", [tmp_path / "both.flac"])
    assert driver.document.displayed_result.system_name == "both"
    assert np.allclose(driver.document.displayed_result.waveforms, outputs, atol=1e-3)


def test_delay_is_removed_and_reported(example_window, outputs, tmp_path):
    paths = write_outputs(tmp_path / "late", np.pad(outputs, ((0, 0), (64, 0))))
    example_window.trigger_action("import_outputs", paths)
    waveforms = example_window.document.displayed_result.waveforms
    assert np.allclose(waveforms[:, :-64], outputs[:, :-64], atol=1e-6)
    assert "a delay of 4.00 ms" in example_window.notice_text


def test_bad_outputs_leave_result_a(example_window, outputs, tmp_path):
    driver = example_window
    driver.press_keys("A")
    for waveforms, message in ((outputs[:, ::-1], "hold only"), (outputs[:, :9000], "as long as")):
        driver.trigger_action("import_outputs", write_outputs(tmp_path / "bad", waveforms))
        assert message in driver.notice_text
        assert driver.document.reference_result is driver.result


def test_kept_result_is_replaced_only_with_consent(example_window, output_paths):
    driver = example_window
    driver.press_keys("A N X")
    kept_result = driver.document.reference_result
    driver.trigger_action("import_outputs", output_paths, Button.No)
    assert driver.document.reference_result is kept_result
    driver.trigger_action("import_outputs", output_paths, Button.Yes)
    assert driver.document.is_showing_external and driver.document.undo_stack.count() == 1


def test_loading_does_not_interrupt_typing(example_window, output_paths, gate_function):
    driver, gate = example_window, gate_function(comparison_controller, "read_system_outputs")
    driver.select_time(0.5, 1)
    driver.window.controllers.comparison.load_outputs(output_paths)
    driver.press_keys("Ctrl+B", wait=False)
    type_label(driver, "half", "", wait=False)
    gate.set()
    driver.wait_until_idle()
    type_label(driver, "way")
    assert [label.text for labels in get_labels(driver).values() for label in labels] == ["halfway"]
    assert driver.document.reference_result.system_name


def test_request_waits_for_analysis_and_later_sources_apply(
    empty_window, mixture_path, example_sources, tmp_path, gate_function
):
    driver, gate = empty_window, gate_function(analysis_controller, "relink_sections")
    paths = write_outputs(tmp_path / "clean", example_sources["easy"])
    driver.open_file(mixture_path, wait=False)
    driver.wait_until(lambda: driver.tasks.is_running(TaskKey.ANALYZE))
    driver.window.controllers.comparison.load_outputs(paths, "oracle")
    gate.set()
    driver.wait_until_idle()
    assert driver.document.displayed_result.system_name == "oracle" and driver.scores is None
    driver.trigger_action("sources", paths)
    driver.press_keys("B")
    assert driver.document.is_showing_external and driver.scores.actual.min() > 40
