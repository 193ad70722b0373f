"""Checks that each step's example shows what the step teaches, and the claims of examples.toml."""

from dataclasses import replace

import numpy as np
import pytest

from cochannel_gui.auditory.filterbank import CENTER_FREQUENCIES, SAMPLE_RATE
from cochannel_gui.evaluation.metrics import compute_snr
from cochannel_gui.pipeline.masks import compute_section_masks
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.settings import Preset, Stage
from cochannel_gui.ui.panels.panel_id import PanelId
from cochannel_gui.ui.panels.tour_steps import TourAudio, read_tour_steps
from tests.ui.touring import (
    apply_variant,
    capture_button,
    find_true_talkers,
    find_wrong_streams,
    go_to_step,
    list_talker_pitches,
    read_facts,
    read_numbers,
    read_overlap,
)

pytestmark = pytest.mark.teach

PENALTY_STEP = "The overlap penalty"
SEEDS = range(4)


def search_with(driver, **values):
    settings = driver.result.settings.with_values(values)
    return search_pending_sections(replace(driver.result, settings=settings))


def test_steps_on_objective_and_search_share_example_and_published_preset():
    panels = {PanelId.OBJECTIVE, PanelId.SWEEP, PanelId.SEARCH}
    steps = [step for step in read_tour_steps() if panels & {*step.panels}]
    assert steps[0].title == PENALTY_STEP and len(steps) == 4
    assert {(step.example, step.preset) for step in steps} == {(steps[0].example, Preset.PUBLISHED)}


def test_each_of_lambda_a_and_b_changes_grouping_and_sound(empty_window):
    driver = empty_window
    go_to_step(driver, PENALTY_STEP)
    step = driver.workspace.tour_panel.step
    assert [[*values] for values in step.variants.values()] == [["lam"], ["a"], ["b"]]
    samples, score = capture_button(driver, TourAudio.TALKER_1), driver.scores.actual.mean()
    for title in step.variants:
        apply_variant(driver, title)
        assert driver.scores.actual.mean() < score - 3 and read_overlap(driver) > 10, title
        assert compute_snr(samples, capture_button(driver, TourAudio.TALKER_1)) < 15, title


def test_lambda_a_and_b_each_move_sizeable_streams_with_any_seed(empty_window):
    driver = empty_window
    go_to_step(driver, PENALTY_STEP)
    energy, true_talkers = driver.result.sections[0].stream_energy, find_true_talkers(driver)
    for values in ({}, *driver.workspace.tour_panel.step.variants.values()):
        for seed in SEEDS:
            talkers = search_with(driver, seed=seed, **values).groupings[0].talker_indices
            fraction = np.average(talkers != true_talkers, weights=energy)
            fraction = min(fraction, 1 - fraction)
            assert fraction > 0.03 if values else fraction == 0, (values, seed)


def test_search_improves_on_first_generation_only_with_operators(empty_window):
    """If this fails after a retraining, choose another `seed` for the two steps in tour.toml."""
    driver = empty_window
    go_to_step(driver, "The genetic search")
    score = driver.scores.actual.mean()
    driver.workspace.population_panel.generation_slider.setFocus()
    driver.press_keys("Home")
    assert driver.scores.actual.mean() < score - 1
    driver.press_keys("PgDown")
    apply_variant(driver, "No operators")
    assert driver.scores.actual.mean() < score - 1


def test_search_stalls_and_wanders_with_any_seed(empty_window):
    driver = empty_window
    go_to_step(driver, "Stalling and wandering")
    for seed in SEEDS:
        stalled, wandering = (
            search_with(driver, seed=seed, **values).groupings[0]
            for values in driver.workspace.tour_panel.step.variants.values()
        )
        assert stalled.generations[-1].diversity < 0.05
        assert max(stalled.best_fitness) == pytest.approx(stalled.best_fitness[0])
        assert wandering.generations[-1].diversity > 0.4
        assert np.count_nonzero(np.diff(wandering.best_fitness) < 0) > 10


def test_unvoiced_gain_is_difference_of_stages_and_positive(empty_window):
    driver = empty_window
    go_to_step(driver, "Complementary masks")
    gain, score = read_numbers(read_facts(driver))[-1], driver.scores.actual.mean()
    driver.trigger_action(f"stage_{Stage.VOICED}")
    assert gain == pytest.approx(score - driver.scores.actual.mean(), abs=0.051)
    assert gain > 0.8


@pytest.mark.parametrize(
    ("title", "is_heard"), [("Complementary masks", True), ("The unvoiced–unvoiced limit", False)]
)
def test_selected_segment_is_fricative(empty_window, title, is_heard):
    driver, model = empty_window, empty_window.context.score_model
    go_to_step(driver, title)
    (item,), section = driver.selection.items, driver.result.sections[0]
    energy = section.energy * item.find_units(section)
    assert item.is_segment and np.average(CENTER_FREQUENCIES, weights=energy.sum(axis=0)) > 3500
    ideal_masks = model.ground_truth.compute_talker_masks(section, 0, model.is_swapped)
    talker = (energy * ideal_masks).sum(axis=(1, 2)).argmax()
    is_unvoiced = model.ground_truth.pitch[talker ^ model.is_swapped] == 0
    assert np.average(is_unvoiced, weights=energy.sum(axis=1)) > 0.9
    masks = compute_section_masks(driver.result, 0, driver.view.stage)
    heard_fractions = (energy * masks).sum(axis=(1, 2)) / energy.sum()
    assert heard_fractions[talker] > 0.9 if is_heard else heard_fractions[talker] == 0
    assert heard_fractions[1 - talker] == 0


def test_published_rule_plays_nothing_where_neither_talker_has_pitch(empty_window):
    driver = empty_window
    go_to_step(driver, "The unvoiced–unvoiced limit")
    tracks = driver.result.sections[0].build_pitch_tracks(np.array(driver.talker_indices))
    for title, is_silent in {"Published": True, "Extended rule": False}.items():
        apply_variant(driver, title)
        masks = compute_section_masks(driver.result, 0, driver.view.stage)
        assert masks[:, ~tracks.any(axis=0)].any() != is_silent


def test_easy_example_is_grouped_correctly_by_pitch(example_window):
    higher, lower = list_talker_pitches(example_window)
    assert higher.min() > lower.max() and not find_wrong_streams(example_window)


def test_same_sex_example_has_overlapping_pitches_and_doubtful_stream(empty_window):
    empty_window.trigger_action("example_same-sex")
    higher, lower = list_talker_pitches(empty_window)
    assert higher.min() < lower.max() and np.median(lower) > 160
    empty_window.press_keys("N")
    assert len(empty_window.selection.items) == 1


def test_crossing_example_has_stream_of_both_voices(empty_window):
    empty_window.trigger_action("example_crossing")
    tracks, frame_counts = empty_window.context.score_model.ground_truth.pitch, []
    for stream in empty_window.result.sections[0].streams:
        is_near = abs(tracks[:, stream.frame_slice] / stream.pitch - 1) < 0.05
        frame_counts.append((is_near & ~is_near[::-1]).sum(axis=1).min())
    assert max(frame_counts) >= 3


def test_fricatives_example_has_much_energy_outside_streams(empty_window):
    go_to_step(empty_window, "Onsets and offsets")
    assert empty_window.document.example.name == "fricatives"
    assert read_numbers(read_facts(empty_window))[0] > 10


def test_penalty_example_loses_bandwidth_and_overlaps_without_penalty(penalty_sensitive_window):
    driver = penalty_sensitive_window
    fractions = []
    for part in np.array_split(driver.result.recording.analysis_samples, 3)[::2]:
        power = abs(np.fft.rfft(part * np.hanning(len(part)))) ** 2
        hertz = np.fft.rfftfreq(len(part), 1 / SAMPLE_RATE)
        fractions.append(np.average((hertz < 200) | (hertz > 4000), weights=power))
    assert fractions[1] < fractions[0] / 20
    driver.show_panel(PanelId.OBJECTIVE)
    assert read_overlap(driver) == 0
    driver.enter_setting("lam", 1)
    assert read_overlap(driver) > 10
