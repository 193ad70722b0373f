"""A phonetician's whole job: open, correct, name, annotate, export and reopen."""

import numpy as np
import parselmouth
import pympi
import pytest
import soundfile
from parselmouth.praat import call as call_praat

from cochannel_gui.ui.panels.panel_id import PanelId
from tests.ui.annotating import get_labels, transcribe_turns
from tests.ui.corrections import drag_brush, read_paint, read_range_states
from tests.ui.modal_dialogs import export_audio


@pytest.fixture
def dialogue_path(tmp_path, example_sources):
    """Three turns of 2 s from 0.5, 3 and 5.5 s, then a beep at 8.5 s."""
    first, second = (source[8000:40000] for source in example_sources["easy"])
    samples = np.zeros(160000)
    for start, turn in ((8000, first), (48000, second), (88000, first)):
        samples[start : start + len(turn)] = turn
    samples[136000:144000] = first.std() * np.sin(np.arange(8000) * 0.4)
    soundfile.write(tmp_path / "dialogue.wav", samples, 16000, "FLOAT")
    return tmp_path / "dialogue.wav"


def read_praat_tiers(path):
    """Return the labeled (start, end, text) intervals of each tier, by name."""
    grid, tiers = parselmouth.read(str(path)), {}
    queries = ("Get start time of interval", "Get end time of interval", "Get label of interval")
    for tier in range(1, call_praat(grid, "Get number of tiers") + 1):
        numbers = range(1, call_praat(grid, "Get number of intervals", tier) + 1)
        intervals = [tuple(call_praat(grid, query, tier, n) for query in queries) for n in numbers]
        tiers[call_praat(grid, "Get tier name", tier)] = [i for i in intervals if i[2]]
    return tiers


def test_conversation_goes_from_recording_to_praat_and_elan(empty_window, dialogue_path, tmp_path):
    driver = empty_window
    driver.open_file(dialogue_path)
    assert [turn.talker_index for turn in driver.context.turn_model.turns.sequence] == [0, 1, 0]

    for start, end, key in ((2.8, 5.2, "6"), (8.2, 9.3, "7")):
        driver.select_time(start, end)
        driver.press_keys(key)
    driver.press_keys("Alt+5")
    drag_brush(driver, (5.8, 3000), (6.8, 3000))
    driver.press_keys("Esc")
    assert read_range_states(driver)[[100, 400, 870]].tolist() == [-1, 1, 2]
    assert (read_paint(driver)[630] == 0).any()

    driver.show_panel(PanelId.TALKERS)
    for field, name in zip(driver.workspace.talkers_panel.name_fields, ("Ana", "Bo"), strict=True):
        driver.enter_text(field, name)

    driver.timeline.setFocus()
    driver.press_keys("Home")
    transcribe_turns(driver, "hello", 'say "yes"', "good")
    turns = driver.context.turn_model.turns.sequence
    np.testing.assert_allclose(turns, [(0.5, 2.5, 0), (3, 5, 1), (5.5, 7.5, 0)], atol=0.1)
    first, second, third = (turn[:2] for turn in turns)
    labels = get_labels(driver)
    assert list(labels.values()) == [
        [(*first, "hello"), (*third, "good")],
        [(*second, 'say "yes"')],
    ]

    for name in ("textgrid", "rttm", "eaf", "pitch_tier"):
        driver.trigger_action(f"export_{name}", tmp_path / "job")
    export_audio(driver, tmp_path / "audio")
    praat_tiers = read_praat_tiers(tmp_path / "job.TextGrid")
    assert {name: praat_tiers[name] for name in labels} == labels
    assert [interval[:2] for interval in praat_tiers["Ana turns"]] == [first, third]
    rttm_rows = [line.split() for line in (tmp_path / "job.rttm").read_text().splitlines()]
    assert [(float(row[3]), row[7]) for row in rttm_rows] == [
        (first[0], "Ana"),
        (second[0], "Bo"),
        (third[0], "Ana"),
    ]
    eaf, bo_tier_name = pympi.Eaf(tmp_path / "job.eaf"), list(labels)[1]
    assert eaf.get_annotation_data_for_tier(bo_tier_name) == [
        (*(round(1000 * time) for time in second), 'say "yes"')
    ]
    assert eaf.get_parameters_for_tier(bo_tier_name)["PARTICIPANT"] == "Bo"
    pitch_tier = parselmouth.read(str(tmp_path / "job-Bo.PitchTier"))
    assert second[0] <= call_praat(pitch_tier, "Get time from index", 1) < second[1]
    ana, bo = (soundfile.read(path)[0] for path in sorted(tmp_path.glob("audio*.wav")))
    assert not ana[46000:82000].any()
    np.testing.assert_allclose(
        bo[46000:82000], driver.result.recording.samples[46000:82000], atol=1e-4
    )
    assert not np.any([ana[134000:146000], bo[134000:146000]])

    expected_paint, expected_audio = read_paint(driver), driver.capture_playback("1")
    driver.trigger_action("save", tmp_path / "job.cochannel")
    driver.close_window()
    driver.open_window()
    driver.open_file(tmp_path / "job.cochannel")
    assert (driver.result.talker_names, get_labels(driver)) == (("Ana", "Bo"), labels)
    assert [tier.talker_index for tier in driver.result.tiers] == [0, 1]
    assert driver.context.turn_model.turns.sequence == turns
    assert np.array_equal(read_paint(driver), expected_paint)
    assert np.array_equal(driver.capture_playback("1"), expected_audio)
