from dataclasses import replace

import numpy as np
import pytest

from cochannel_gui.evaluation.metrics import compute_si_sdr
from cochannel_gui.palette import TALKER_COLORS
from cochannel_gui.pipeline.waveforms import render_talkers
from cochannel_gui.settings import Stage
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.scene_renderer import SceneRenderer
from cochannel_gui.utils.cancellation import never_cancel
from tests.ui.timeline.helpers import find_color, grab_lane


@pytest.mark.parametrize("stage", Stage)
def test_drawn_waveforms_are_those_that_are_heard(example_window, conversation, stage):
    separation, scene = conversation.separation, example_window.timeline.scene
    options, recording = scene.options._replace(stage=stage), separation.recording
    scene = replace(scene, separation=separation, options=options, start_seconds=7, end_seconds=20)
    renderer = SceneRenderer(recording.frame_count)
    renderer.update_caches(scene, never_cancel)
    start, stop = 7 * 16000, min(20 * 16000, len(recording.samples) // 160 * 160)
    for talker, expected in enumerate(render_talkers(separation, stage, start, stop)):
        extremes, samples, first_sample = renderer.waveform_cache.get_waveform(scene, talker)
        assert first_sample > 0
        actual = samples[start - first_sample : stop - first_sample]
        assert compute_si_sdr(expected, actual) > 25
        assert np.array_equal(
            extremes[1, start // 160 : stop // 160], actual.reshape(-1, 160).max(1)
        )


def test_talker_waveforms_follow_move_and_undo(example_window):
    driver, item = example_window, example_window.find_loud_stream()
    talker = item.get_talker(driver.result)
    lane = (Lane.TALKER_1_WAVEFORM, Lane.TALKER_2_WAVEFORM)[talker]
    driver.click_item(item)
    initial_pixels = grab_lane(driver, lane)
    assert find_color(initial_pixels, TALKER_COLORS[talker]).mean() > 0.05
    driver.press_keys("X")
    assert (grab_lane(driver, lane) != initial_pixels).any(axis=(0, 2)).mean() > 0.03
    driver.press_keys("Ctrl+Z")
    assert np.array_equal(grab_lane(driver, lane), initial_pixels)
