import re

import numpy as np
import pytest
from PySide6.QtTest import QTest

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.edits.item_waveforms import render_items
from cochannel_gui.edits.items import Item
from cochannel_gui.evaluation.metrics import compute_si_sdr
from cochannel_gui.palette import ERROR_COLOR
from cochannel_gui.ui.models.lane_state import Lane
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER
from tests.ui.timeline.helpers import find_color, grab_lane, image_to_array, list_stream_labels

pytestmark = pytest.mark.teach
WRONG_INDICES = [2, 6, 9]


@pytest.mark.parametrize("is_correct", [True, False])
def test_exercise_scores_answers_against_ideal_grouping(example_window, is_correct):
    driver, ground_truth = example_window, example_window.context.score_model.ground_truth
    talkers = ground_truth.find_stream_talkers(driver.result.sections[0])
    driver.press_keys("F3")
    panel = driver.workspace.exercise_panel
    assert not panel.compare_button.isEnabled()
    assert Lane.TALKER_1 not in driver.timeline.timeline_geometry.lane_rects
    for index, talker in enumerate(talkers):
        driver.press_keys(str(2 - talker if is_correct else 1 + index // 3 % 2))
    driver.click_widget(panel.compare_button)
    score, _, ideal_score = map(float, re.findall(r"(-?[\d.]+) dB", panel.comparison_label.text()))
    assert score == ideal_score if is_correct else score < ideal_score - 3
    driver.click_widget(panel.exit_button)
    assert not driver.document.is_modified


def answer_streams(driver, talkers, wrong_indices):
    driver.press_keys("F3")
    for index, talker in enumerate(talkers):
        driver.press_keys(str(1 + (talker ^ (index in wrong_indices))))
    return driver.workspace.exercise_panel


def find_true_talkers(driver):
    return driver.context.score_model.ground_truth.find_stream_talkers(driver.result.sections[0])


def list_rows(panel):
    rows = panel.mistake_list.list_widget
    return [rows.item(index).text() for index in range(rows.count())]


def assert_streams_played(driver, indices, margin_frames):
    """The playback must span the selected stream and `margin_frames` on each side."""
    driver.wait_until_playback_ends()
    start, stop = driver.selection.items[0].get_frame_range(driver.result)
    start, stop = max(start - margin_frames, 0) * HOP_LENGTH, (stop + margin_frames) * HOP_LENGTH
    items = [Item(0, int(index)) for index in indices]
    expected = render_items(driver.result, items, driver.view.stage, start, stop)
    assert compute_si_sdr(expected, driver.audio_backend.output_samples) > 20


@pytest.mark.parametrize("is_swapped", [False, True])
def test_mistakes_are_listed_and_marked_under_better_pairing(empty_window, is_swapped):
    driver = empty_window
    driver.trigger_action("example_same-sex")
    talkers = find_true_talkers(driver) ^ is_swapped
    panel = answer_streams(driver, talkers, WRONG_INDICES)
    before = image_to_array(driver.grab_timeline())
    assert not find_color(before, ERROR_COLOR).any() and not panel.mistake_list.isVisible()
    driver.click_widget(panel.compare_button)
    assert f"3 of {len(talkers)} are wrong" in panel.mistake_list.summary_label.text()
    for row, index in zip(list_rows(panel), WRONG_INDICES, strict=True):
        assert re.fullmatch(rf"✗ S{index + 1} at .* belongs to voice {talkers[index] + 1}", row)
    driver.wait_until_playback_ends()
    driver.press_keys("Esc")
    after, labels = image_to_array(driver.grab_timeline()), list_stream_labels(driver)
    for label in labels:
        left, top, width, height = label.rect.toRect().getRect()
        is_purple = find_color(after[top : top + height, left : left + width], ERROR_COLOR).any()
        assert is_purple == label.text.startswith("✗") == (label.item.index in WRONG_INDICES)
    geometry, foreground = (
        driver.timeline.timeline_geometry,
        driver.timeline.scene.scheme.foreground,
    )
    is_hatched = find_color(after, foreground) & ~find_color(before, foreground)
    units = driver.result.sections[0].stream_units
    frames, channels = np.nonzero(units)
    values = is_hatched[
        geometry.channel_to_y(channels).astype(int), geometry.frame_to_x(frames).astype(int)
    ]
    is_wrong = np.isin(units[frames, channels] - 1, WRONG_INDICES)
    assert values[is_wrong].mean() > 0.15 and values[~is_wrong].mean() < 0.02


def test_mistake_plays_alone_and_with_its_talker_until_corrected(example_window):
    driver, talkers = example_window, find_true_talkers(example_window)
    panel = answer_streams(driver, talkers, WRONG_INDICES)
    driver.click_widget(panel.compare_button)
    driver.press_keys("Down")
    assert_streams_played(driver, [6], 4)
    rows = panel.mistake_list.list_widget
    point = rows.visualItemRect(rows.item(0)).center()
    QTest.mouseClick(rows.viewport(), LEFT_BUTTON, NO_MODIFIER, point)
    driver.wait_until_idle()
    assert driver.selection.items == (Item(0, 2),)
    assert_streams_played(driver, [2], 4)
    driver.click_widget(panel.mistake_list.voice_buttons[talkers[2]])
    assert_streams_played(driver, np.flatnonzero(talkers == talkers[2]), 70)
    for count, index in enumerate(WRONG_INDICES):
        assert len(list_rows(panel)) == 3 - count and driver.selection.items == (Item(0, index),)
        driver.press_keys(str(talkers[index] + 1))
    assert f"all {len(talkers)} are right" in panel.mistake_list.summary_label.text()
    assert not find_color(grab_lane(driver, Lane.COCHLEAGRAM), ERROR_COLOR).any()
    score, _, ideal_score = re.findall(r"(-?[\d.]+) dB", panel.comparison_label.text())
    assert score == ideal_score
    driver.press_keys("F3")
    assert not panel.mistake_list.isVisible() and not panel.comparison_label.text()


def test_answers_are_compared_with_search_without_sources(empty_window, mixture_path):
    driver = empty_window
    driver.open_file(mixture_path)
    panel = answer_streams(driver, driver.talker_indices, [3])
    driver.click_widget(panel.compare_button)
    text = panel.mistake_list.summary_label.text()
    assert "no clean sources" in text and "search's grouping" in text and "differ on 1 of" in text
    assert [row.split()[1] for row in list_rows(panel)] == ["S4"]


def test_discarded_stream_is_not_counted(example_window):
    driver, item = example_window, example_window.find_loud_stream()
    driver.click_item(item)
    driver.press_keys("Del")
    talkers = find_true_talkers(driver)
    talkers ^= 1 - talkers[item.index]  # its default answer, 0, would then be a mistake
    panel = answer_streams(driver, np.delete(talkers, item.index), [])
    driver.click_widget(panel.compare_button)
    assert f"all {len(talkers) - 1} are right" in panel.mistake_list.summary_label.text()


def test_starting_exercise_again_keeps_answers(example_window):
    example_window.press_keys("F3 1 2")
    answers = example_window.context.view.exercise_answers
    example_window.press_keys("F3")
    assert example_window.context.view.exercise_answers == answers
    assert answers.talker_indices[:2] == (0, 1)
