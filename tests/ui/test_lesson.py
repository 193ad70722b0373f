"""Does each exercise of docs/lesson.md in the window, and checks its answer."""

import re

import numpy as np
import pytest
from PySide6.QtTest import QTest

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.pipeline.sequential_grouping import build_search_problem
from cochannel_gui.settings import Preset
from cochannel_gui.ui.models.parameter_map import B_VALUES, LAMBDA_VALUES
from cochannel_gui.ui.panels.tour_steps import read_tour_steps
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER
from tests.ui.lesson_answers import LESSON_PATH, check_answer, read_numbered_items
from tests.ui.touring import (
    apply_variant,
    find_wrong_streams,
    go_to_step,
    list_talker_pitches,
    read_facts,
    read_numbers,
    read_overlap,
)

pytestmark = pytest.mark.teach

EXERCISES, ANSWERS = read_numbered_items("Exercises"), read_numbered_items("Answers")
STEPS = read_tour_steps()
# These cover floating-point differences between machines: noise of 1e-6 moves J by about 0.05.
DECIBELS, FRAMES, HERTZ, FITNESS, PERCENT = 0.3, 3, 5, 0.12, 3


def go_to_exercise_step(driver, number, index=0):
    """Show the `index`th step that exercise `number` names."""
    step_number = int(re.findall(r"step (\d+)", EXERCISES[number])[index])
    go_to_step(driver, STEPS[step_number - 1].title)


def get_score(driver):
    return driver.scores.actual.mean()


def compute_fitness(driver):
    return float(build_search_problem(driver.result, 0).compute_fitness(driver.talker_indices))


def click_table_row(driver, row_index):
    table = driver.workspace.item_table
    table.scrollTo(index := table.model().index(row_index, 0))
    QTest.mouseClick(table.viewport(), LEFT_BUTTON, NO_MODIFIER, table.visualRect(index).center())


def test_each_answer_has_test():
    test_numbers = {int(name.split("_")[2]) for name in globals() if "test_answer_" in name}
    assert EXERCISES.keys() == ANSWERS.keys() == test_numbers


def test_plan_covers_tour_and_names_its_presets():
    text = LESSON_PATH.read_text("utf-8")
    ranges = [map(int, pair) for pair in re.findall(r"Tour, steps (\d+) \w+ (\d+)", text)]
    numbers = [number for first, last in ranges for number in range(first, last + 1)]
    assert numbers == list(range(1, len(STEPS) + 1))
    published = [n for n in numbers if STEPS[n - 1].preset == Preset.PUBLISHED]
    assert published == list(range(published[0], published[-1] + 1))
    assert f"Steps {published[0]} to {published[-1]} use the Published preset" in text


def test_stale_or_unchecked_number_fails():
    with (
        pytest.raises(AssertionError, match=r"is now “adds 2\.3 dB”"),
        check_answer("It adds 1.1 dB.") as answer,
    ):
        answer.check_phrase("adds {} dB", 2.34, tolerances=[DECIBELS])
    with pytest.raises(AssertionError, match="unchecked"), check_answer("It adds 1.1 dB."):
        pass


def test_answer_1_on_pitch_as_cue(empty_window):
    driver, scores, pitches = empty_window, [], []
    for name in ("easy", "same-sex"):
        driver.trigger_action(f"example_{name}")
        scores.append(get_score(driver))
        assert scores[-1] > driver.scores.ideal.mean() - DECIBELS
        pitches.append(list_talker_pitches(driver))
    (woman, man), (first_woman, second_woman) = pitches
    with check_answer(ANSWERS[1]) as answer:
        template = "{} dB on the first pair and {} dB on the second"
        answer.check_phrase(template, *scores, tolerances=[DECIBELS] * 2)
        for template, pair in zip(
            ("around {} Hz and his around {} Hz", "around {} and {} Hz"), pitches, strict=True
        ):
            answer.check_phrase(template, *map(np.median, pair), tolerances=[2 * HERTZ] * 2)
        assert woman.min() > man.max() and first_woman.min() < second_woman.max()


def test_answer_2_on_objective(empty_window):
    driver = empty_window
    go_to_exercise_step(driver, 2)
    assert not find_wrong_streams(driver)
    with check_answer(ANSWERS[2]) as answer:
        for title in driver.workspace.tour_panel.step.settings_by_title:
            apply_variant(driver, title)
            values = read_overlap(driver), get_score(driver)
            answer.check_phrase(f"| {title} | {{}} | {{}} dB", *values, tolerances=[FRAMES, 0.5])
        assert 0 < read_overlap(driver) < driver.result.settings.b
        apply_variant(driver, "λ = 1")
        section = driver.result.sections[0]
        is_late = section.stream_starts > section.frame_count / 2
        assert len({*np.compress(is_late, driver.talker_indices)}) == 1
        go_to_exercise_step(driver, 2, 1)
        scores = driver.workspace.sweep_panel.map_panel.values
        is_lower = scores[:, B_VALUES.index(driver.result.settings.b)] < get_score(driver) - 1
        lambdas = np.compress(is_lower, LAMBDA_VALUES)
        answer.check_phrase("falls at λ = {}", lambdas[lambdas > driver.result.settings.lam].min())


def test_answer_3_on_search(empty_window):
    driver = empty_window
    go_to_exercise_step(driver, 3)
    stream_count, grouping_count, *_ = read_numbers(read_facts(driver))
    optimum = driver.context.search_replay.optimum
    driver.trigger_action("overlay_seeds")
    curves = driver.context.search_replay.comparison.searches.curves
    optimal_count = sum(curve[-1] == pytest.approx(optimum) for curve in curves)
    with check_answer(ANSWERS[3]) as answer:
        answer.check_phrase("{} streams, and so {} groupings", stream_count, grouping_count)
        answer.check_phrase("J = {}", compute_fitness(driver), tolerances=[FITNESS])
        answer.check_phrase("{} of the {} other", optimal_count, len(curves), tolerances=[1, 0])
        assert compute_fitness(driver) == pytest.approx(optimum)


def test_answer_4_on_operators(empty_window):
    driver, searches = empty_window, []
    go_to_exercise_step(driver, 4)
    with check_answer(ANSWERS[4]) as answer:
        for title in driver.workspace.tour_panel.step.settings_by_title:
            apply_variant(driver, title)
            *_, diversity, drop_count = read_numbers(read_facts(driver))
            tolerances = [PERCENT, 2 + drop_count / 5]
            template = f"| {title} | {{}}% | {{}} |"
            answer.check_phrase(template, diversity, drop_count, tolerances=tolerances)
            searches.append(driver.result.groupings[0])
        published, stalled, wandering = searches
        assert published.best_fitness[-1] == pytest.approx(driver.context.search_replay.optimum)
        assert max(stalled.best_fitness) == pytest.approx(stalled.best_fitness[0])
        first, *_, last = wandering.generations
        assert last.diversity == pytest.approx(first.diversity, abs=0.03)


def measure_unvoiced_gain(driver):
    """Return the gain in the tour's text, and the percentage of energy outside the streams."""
    section = driver.result.sections[0]
    fraction = 1 - section.stream_energy.sum() / section.energy.sum()
    return read_numbers(read_facts(driver))[-1], 100 * fraction


def test_answer_5_on_unvoiced_speech(empty_window):
    driver = empty_window
    go_to_exercise_step(driver, 5)
    with check_answer(ANSWERS[5]) as answer:
        template = (
            f"*{driver.document.example.title}* they add {{}} dB, since the streams leave out {{}}%"
        )
        answer.check_phrase(template, *measure_unvoiced_gain(driver), tolerances=[0.2, PERCENT])
        driver.trigger_action("example_easy")
        template = "add {} dB, since the streams leave out only {}%"
        answer.check_phrase(template, *measure_unvoiced_gain(driver), tolerances=[0.2, 0.3])
        go_to_exercise_step(driver, 5, 1)
        for title, template in {"Published": "gives {}%", "Extended rule": "rule {}%"}.items():
            apply_variant(driver, title)
            answer.check_phrase(template, read_numbers(read_facts(driver))[0], tolerances=[PERCENT])
            assert driver.selection.items[0].get_talker(driver.result) < 0
        frames = driver.selection.items[0].get_local_frames(driver.result.sections[0])
        tracks = driver.result.sections[0].build_pitch_tracks(np.array(driver.talker_indices))
        assert not tracks[:, frames].any()


def test_answer_6_on_doubtful_streams(empty_window):
    driver = empty_window
    driver.trigger_action("example_same-sex")
    wrong_indices, section = find_wrong_streams(driver), driver.result.sections[0]
    score, fitness = get_score(driver), compute_fitness(driver)
    driver.press_keys("N X")
    (item,) = driver.selection.items
    with check_answer(ANSWERS[6]) as answer:
        start_seconds = section.stream_starts[item.index] / FRAME_RATE
        answer.check_phrase("S{}, at {} s", item.index + 1, start_seconds, tolerances=[0, 0.02])
        assert item.index not in wrong_indices
        template = "lowers the score from {} to {} dB"
        answer.check_phrase(template, score, get_score(driver), tolerances=[DECIBELS] * 2)
        template = "J from {} to {}"
        answer.check_phrase(template, fitness, compute_fitness(driver), tolerances=[FITNESS] * 2)
        driver.press_keys("Ctrl+Z")
        assert wrong_indices, "no stream of the example is with the wrong talker"
        index = max(wrong_indices, key=section.stream_energy.__getitem__)
        answer.check_phrase("S{} is with the wrong talker", index + 1)
        assert f"try S{index + 1}," in EXERCISES[6]
        assert section.stream_energy[index] < 0.02 * section.stream_energy.sum()
        click_table_row(driver, index)
        driver.press_keys("X")
        answer.check_phrase("lowers J to {}", compute_fitness(driver), tolerances=[FITNESS])
        assert compute_fitness(driver) < fitness


def test_answer_7_on_crossing_pitch(empty_window):
    driver = empty_window
    driver.trigger_action("example_crossing")
    start, stop = (round(seconds * FRAME_RATE) for seconds in read_numbers(EXERCISES[7]))
    section, tracks = driver.result.sections[0], driver.context.score_model.ground_truth.pitch
    first, second = tracks[:, start:stop][:, tracks[:, start:stop].all(axis=0)]
    assert (first > second).any() and (first < second).any()
    middles = section.stream_starts + section.stream_lengths / 2
    is_inside, durations = (
        (start <= middles) & (middles < stop),
        section.stream_lengths / FRAME_RATE,
    )
    means = durations[is_inside].mean(), durations[~is_inside].mean()
    with check_answer(ANSWERS[7]) as answer:
        template = "last {} s on average, against {} s"
        answer.check_phrase(template, *means, tolerances=[0.03] * 2)
        assert means[0] < means[1]
