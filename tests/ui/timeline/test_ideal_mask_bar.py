from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from cochannel_gui.auditory.cochleagram import compute_cochleagram
from cochannel_gui.evaluation.metrics import compute_si_sdr
from cochannel_gui.palette import BOTH_MASKS_COLOR, NEUTRAL_COLOR, TALKER_COLORS
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.models.view_state import Layer
from cochannel_gui.ui.timeline.color_table import LEVEL_COUNT, build_color_table
from cochannel_gui.ui.timeline.figure import Figure, write_figure
from cochannel_gui.ui.timeline.layers import LAYER_SPECS
from cochannel_gui.utils.cancellation import never_cancel
from tests.ui.driver import LEFT_BUTTON, TIMEOUT_SECONDS
from tests.ui.timeline.helpers import grab_lane, image_to_array

pytestmark = pytest.mark.teach


def get_bar(driver):
    return driver.workspace.timeline_area.legend_bar.ideal_mask_bar


def set_criterion(driver, decibels):
    step_count = decibels - driver.view.local_criterion
    slider = get_bar(driver).criterion_slider
    slider.setFocus()
    for _ in range(abs(step_count)):
        key = Qt.Key.Key_Right if step_count > 0 else Qt.Key.Key_Left
        QTest.keyClick(slider, key)
    driver.wait_until_idle()


def compute_expected_masks(driver, decibels):
    energies = np.stack([compute_cochleagram(source) for source in driver.result.sources])
    masks = energies > energies[::-1] * 10 ** (decibels / 10)
    return masks[::-1] if driver.context.score_model.is_swapped else masks


def render_expected_audio(driver, talker, decibels):
    mask = compute_expected_masks(driver, decibels)[talker]
    return driver.context.score_model.ground_truth.apply_mask(mask)


def test_bar_shows_only_with_ideal_mask_and_sources(example_window, mixture_path):
    driver, bar = example_window, get_bar(example_window)
    assert not bar.isVisible()
    driver.press_keys("I")
    assert bar.isVisible() and bar.criterion_label.text() == "0 dB"
    driver.press_keys("E")
    assert not bar.isVisible()
    driver.press_keys("I")
    driver.open_file(mixture_path)
    assert not bar.isVisible()


@pytest.mark.parametrize(("decibels", "text"), [(-9, "−9 dB"), (0, "0 dB"), (12, "+12 dB")])
def test_criterion_sets_pixels_legend_and_fractions(example_window, decibels, text):
    driver, bar = example_window, get_bar(example_window)
    driver.press_keys("I")
    set_criterion(driver, decibels)
    masks = first, second = compute_expected_masks(driver, decibels)
    assert bar.criterion_label.text() == text
    assert [label.text() for label in bar.fraction_labels] == [
        f"keeps {mask.mean():.0%}" for mask in masks
    ]
    expected_masks = {
        TALKER_COLORS[0]: first & ~second,
        TALKER_COLORS[1]: second & ~first,
        BOTH_MASKS_COLOR: first & second,
        NEUTRAL_COLOR: ~first & ~second,
    }
    scene, geometry = driver.timeline.scene, driver.timeline.timeline_geometry
    colors, levels = LAYER_SPECS[Layer.IDEAL_MASK].colors, driver.result.sections[0].levels
    table = build_color_table(colors, scene.scheme, scene.dynamic_range).reshape(-1, LEVEL_COUNT)
    pixels = grab_lane(driver, Lane.COCHLEAGRAM) @ [0x10000, 0x100, 1] + 0xFF000000
    legend_pixels = image_to_array(bar.parentWidget().legend.grab().toImage())
    top, left = geometry.lane_rects[Lane.COCHLEAGRAM].top(), geometry.plot_rect.left()
    rows = [geometry.y_to_channel(top + y + 0.5) for y in range(len(pixels))]
    columns = [geometry.x_to_frame(left + x + 0.5) for x in range(pixels.shape[1])]
    units = np.ix_(np.clip(columns, 0, len(levels) - 1), rows)
    for color, mask in expected_masks.items():
        is_loud = (mask & (levels > 140))[units]
        swatch = (legend_pixels == list(bytes.fromhex(color[1:]))).all(axis=-1)
        assert (swatch.sum() > 50) == is_loud.any()
        is_match = table[colors.index(color) + 1, levels[units]] == pixels.T
        assert is_match[is_loud].sum() >= 0.85 * is_loud.sum()  # contours cover some units


def test_criterion_changes_no_score_or_error(example_window):
    driver = example_window
    driver.press_keys("V E")
    scores, errors = driver.scores, grab_lane(driver, Lane.COCHLEAGRAM)
    driver.press_keys("I")
    set_criterion(driver, 10)
    assert driver.view.local_criterion == 10
    driver.press_keys("E")
    assert np.array_equal(grab_lane(driver, Lane.COCHLEAGRAM), errors)
    ground_truth = driver.context.score_model.ground_truth
    assert ground_truth.compute_scores(driver.result, driver.view.stage)[0] == pytest.approx(
        scores.actual
    )


@pytest.mark.parametrize("talker", [0, 1])
def test_playing_mask_follows_criterion(example_window, talker):
    driver, backend = example_window, example_window.audio_backend
    criterion_changed = backend.gate_output(40, TIMEOUT_SECONDS)
    driver.press_keys("I")
    QTest.mouseClick(get_bar(driver).play_buttons[talker], LEFT_BUTTON)
    driver.wait_until(lambda: len(backend.output_blocks) > 40)
    set_criterion(driver, 15)
    criterion_changed.set()
    driver.wait_until_playback_ends()
    output = backend.output_samples
    before, after = (render_expected_audio(driver, talker, decibels) for decibels in (0, 15))
    head, tail = slice(12000), slice(16000, len(output))  # the change is at 13,120 samples
    assert compute_si_sdr(before[head], output[head]) > 30
    assert compute_si_sdr(after[tail], output[tail]) > 30
    assert compute_si_sdr(before[tail], output[tail]) < 20


def test_figure_and_buttons_show_criterion_and_literal_names(example_window, tmp_path):
    driver = example_window
    driver.document.set_talker_names(("<b>A&B", "C"))
    driver.press_keys("I")
    set_criterion(driver, -6)
    assert get_bar(driver).play_buttons[0].text() == "<b>A&&B"
    write_figure(Figure(driver.timeline.scene, 180, 110), tmp_path / "a.svg", never_cancel)
    elements = ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")
    assert "both (LC −6 dB)" in {element.text for element in elements}
