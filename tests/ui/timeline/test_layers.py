import numpy as np
import pytest

from cochannel_gui.auditory.filterbank import CENTER_FREQUENCIES
from cochannel_gui.evaluation.ground_truth import CORRECT, WRONG_GROUP, WRONG_MASK
from cochannel_gui.palette import TALKER_COLORS, TALKER_SHADES, UNVOICED_COLORS
from cochannel_gui.pipeline.masks import compute_segment_talkers
from cochannel_gui.ui.models.view_state import Layer
from cochannel_gui.ui.timeline.color_table import COLOR_COUNT, LEVEL_COUNT
from cochannel_gui.ui.timeline.layers import LAYER_SPECS
from tests.ui.corrections import correct_time, drag_brush, read_paint

pytestmark = pytest.mark.inspect


def find_dominant_color_index(driver, item):
    pixels = driver.timeline.renderer.image_cache.layer_image[item.get_unit_mask(driver.result)]
    return np.bincount(pixels // LEVEL_COUNT % COLOR_COUNT).argmax()


def test_error_layer_marks_moved_stream_as_wrong_talker(example_window):
    driver, item = example_window, example_window.find_loud_stream()
    driver.press_keys("E")
    driver.click_item(item)
    initial_scores = driver.scores
    assert find_dominant_color_index(driver, item) == 1
    driver.press_keys("X")
    assert find_dominant_color_index(driver, item) == 2
    assert driver.scores.actual.mean() < initial_scores.actual.mean() - 1
    assert driver.scores.ideal == pytest.approx(initial_scores.ideal)


def read_color_indices(driver):
    return driver.timeline.renderer.image_cache.layer_image // LEVEL_COUNT % COLOR_COUNT


@pytest.mark.parametrize("keys", ["F", "U"])
def test_talker_layer_colors_ranges_and_paint_as_they_are_heard(example_window, keys):
    driver = example_window
    driver.press_keys(keys)
    correct_time(driver, 0.3, 1.2, "6")
    correct_time(driver, 1.5, 2, "7 Alt+5")
    drag_brush(driver, (0.1, 3000), (2.2, 3000))
    colors = np.array(["gray", *LAYER_SPECS[Layer.TALKERS].colors])[read_color_indices(driver)]
    is_painted = read_paint(driver) == 0
    first, second = (np.isin(colors, [*TALKER_SHADES[i], UNVOICED_COLORS[i]]) for i in (0, 1))
    assert is_painted[30:120].any() and first[is_painted].all()
    assert (second == ~is_painted)[30:120].all() and (colors[150:200] == "gray").all()


def test_complements_have_color_of_talker_who_gets_the_segment(empty_window):
    driver, spec = empty_window, LAYER_SPECS[Layer.COMPLEMENTS]
    driver.trigger_action("example_same-sex")
    driver.press_keys("M")
    section, talkers = driver.result.sections[0], compute_segment_talkers(driver.result, 0)
    colors = np.array(["gray", *spec.colors])[read_color_indices(driver)]
    assert {0, 1} <= set(talkers)
    for index in np.flatnonzero(talkers >= 0):
        energy = section.energy * (section.segment_units == index + 1)
        assert np.argmax([energy[colors == c].sum() for c in TALKER_COLORS]) == talkers[index]
    for entry in spec.legend:
        assert entry.text.format(*TALKER_COLORS).endswith(entry.colors[0])


def test_error_layer_follows_paint_and_ranges(example_window):
    driver = example_window
    driver.press_keys("E")
    section, score_model = driver.result.sections[0], driver.context.score_model
    ideal_talkers = ~score_model.ground_truth.get_ideal_mask(section) ^ score_model.is_swapped
    is_wrong_mask = read_color_indices(driver) == WRONG_MASK + 1
    frame, channel = np.unravel_index(
        (section.energy * is_wrong_mask).argmax(), is_wrong_mask.shape
    )
    talker = int(ideal_talkers[frame, channel])
    driver.press_keys(f"Alt+{5 + talker}")
    drag_brush(driver, (frame / 100, CENTER_FREQUENCIES[channel]))
    classes, is_painted = read_color_indices(driver).astype(int) - 1, read_paint(driver) == talker
    assert classes[frame, channel] == CORRECT
    assert (classes == np.where(ideal_talkers == talker, CORRECT, WRONG_MASK))[is_painted].all()
    correct_time(driver, 0.5, 0.7, "5")
    correct_time(driver, 0.7, 0.9, "7")
    classes = read_color_indices(driver).astype(int) - 1
    assert (classes == np.where(ideal_talkers, WRONG_GROUP, CORRECT))[50:70].all()
    assert (classes[70:90] == -1).all()
