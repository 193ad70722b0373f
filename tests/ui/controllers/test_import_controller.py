import pytest

from cochannel_gui.edits.corrections import list_ranges
from cochannel_gui.io.labels.reader import read_tiers
from cochannel_gui.ui.controllers import import_controller
from cochannel_gui.ui.services.tasks import TaskKey
from tests.io.text_helpers import format_rttm_line
from tests.ui.annotating import build_tier, get_labels, show_tiers
from tests.ui.corrections import correct_time
from tests.ui.modal_dialogs import choose_item, click_button, run_modal_dialog


@pytest.mark.inspect
def test_ideal_streams_of_dataset_mixture_improve_score(empty_window, dataset_directory):
    empty_window.open_file(dataset_directory / "mix" / "easy.flac")
    empty_window.press_keys("V N K")
    estimated_scores, estimated_sections = empty_window.scores, empty_window.result.sections
    empty_window.press_keys("Shift+I")
    assert empty_window.scores.actual.mean() > estimated_scores.actual.mean() + 1
    empty_window.press_keys("Shift+I")
    assert empty_window.result.sections is estimated_sections


@pytest.mark.inspect
def test_sources_are_accepted_in_reverse_order(empty_window, dataset_directory, mixture_path):
    empty_window.open_file(mixture_path)
    source_paths = [dataset_directory / part / "easy.flac" for part in ("s2", "s1")]
    empty_window.trigger_action("sources", source_paths)
    assert empty_window.scores.actual.min() > 10


def test_annotation_import_is_cancelled_when_another_document_opens(
    example_window, mixture_path, tmp_path, gate_function
):
    driver, read_gate = example_window, gate_function(import_controller, "read_tiers")
    (tmp_path / "a.txt").write_text("0\t1\tword\n")
    driver.dialog_responses.append(tmp_path / "a.txt")
    driver.press_keys("Ctrl+I", wait=False)
    assert driver.tasks.is_running(TaskKey.IMPORT_ANNOTATIONS)
    driver.open_file(mixture_path)
    read_gate.set()
    driver.wait_until_thread_exits(TaskKey.IMPORT_ANNOTATIONS)
    assert (driver.result.tiers, driver.document.is_modified) == ((), False)


def test_undo_removes_notice_of_pitch_import(example_window, tmp_path):
    (tmp_path / "f0.csv").write_text("0.10,20\n0.11,120\n0.12,121\n0.13,122\n")
    example_window.trigger_action("import_pitch", [tmp_path / "f0.csv"])
    assert "skipped 1 point" in example_window.notice_text
    example_window.press_keys("Ctrl+Z")
    assert not example_window.notice_text


def test_range_given_during_pitch_import_is_kept(example_window, tmp_path, gate_function):
    driver, read_gate = example_window, gate_function(import_controller, "read_pitch_tracks")
    (tmp_path / "f0.csv").write_text("0.10,20\n0.11,120\n0.12,121\n0.13,122\n")
    driver.dialog_responses.append([tmp_path / "f0.csv"])
    driver.press_keys("Ctrl+Shift+I", wait=False)
    driver.selection.select_time(1, 2)
    driver.press_keys("6", wait=False)
    read_gate.set()
    driver.wait_until_idle()
    assert driver.document.undo_stack.undoText() == "Import pitch"
    assert list_ranges(driver.result) == [(100, 200, 1)]
    assert driver.notice_text.count("skipped 1 point") == 1


def test_importing_exports_repeatedly_adds_each_tier_once(example_window, tmp_path):
    driver = example_window
    (tmp_path / "a.rttm").write_text(format_rttm_line(0.5001, 1, "Talker_2"))
    driver.trigger_action("import_labels", tmp_path / "a.rttm")
    for index, suffix in enumerate(["eaf", "TextGrid"] * 2):
        driver.trigger_action(f"export_{suffix.lower()}", tmp_path / f"{index}.{suffix}")
        driver.dialog_responses.append(tmp_path / f"{index}.{suffix}")
        driver.press_keys("Ctrl+I")
    assert [(tier.name, tier.talker_index) for tier in driver.result.tiers] == [("Talker_2", 1)]
    assert driver.document.undo_stack.count() == 1


def test_export_after_round_trip_and_correction_has_only_current_turns(example_window, tmp_path):
    driver, path = example_window, tmp_path / "a.TextGrid"
    show_tiers(driver, build_tier("words", (0, 1, "old"), talker_index=1))
    driver.trigger_action("export_textgrid", path)
    path.write_text(path.read_text().replace('"old"', '"new"'))
    for _ in range(2):
        driver.trigger_action("import_labels", path)
    assert get_labels(driver) == {"words": [(0, 1, "old")], "words 2": [(0, 1, "new")]}
    correct_time(driver, 0, driver.result.recording.duration_seconds, "6")
    driver.trigger_action("export_textgrid", tmp_path / "b.TextGrid")
    assert [(t.name, bool(t.annotations)) for t in read_tiers(tmp_path / "b.TextGrid")] == [
        ("Talker 1", False),
        ("Talker 2", True),
        ("words", True),
        ("words 2", True),
        ("Talker 1 turns", False),
        ("Talker 2 turns", True),
        ("overlap", False),
    ]


def test_range_import_assigns_chosen_speakers_in_one_undo_step(example_window, tmp_path):
    driver, old_sections = example_window, example_window.result.sections
    turns = ((0, 1, "Ana"), (0.5, 1, "Ben"), (1.5, 0.1, "Cy"))
    (tmp_path / "a.rttm").write_text("".join(format_rttm_line(*turn) for turn in turns))

    def interact(dialog):
        assert sorted(dialog.choice) == [0, 1] and not dialog.non_speech_box.isChecked()
        for box in dialog.tier_boxes:
            choose_item(box, "Ben")
        assert not dialog.accept_button.isEnabled()
        choose_item(dialog.tier_boxes[1], "Ana")
        click_button(dialog.non_speech_box)
        click_button(dialog.accept_button)

    driver.dialog_responses.append(tmp_path / "a.rttm")
    run_modal_dialog(driver, "import_ranges", interact)
    states = driver.result.sections[0].range_states.tolist()
    assert states == [1] * 50 + [-1] * 50 + [0] * 50 + [-1] * 10 + [2] * (len(states) - 160)
    assert driver.result.tiers == ()
    driver.press_keys("Ctrl+Z")
    assert driver.result.sections is old_sections


def test_range_import_reports_file_outside_recording(example_window, tmp_path):
    (tmp_path / "a.rttm").write_text(format_rttm_line(1000, 500, "Ana"))
    example_window.trigger_action("import_ranges", tmp_path / "a.rttm")
    assert "has no interval within the recording" in example_window.notice_text
