import numpy as np
import pytest

from cochannel_gui.auditory.cochleagram import ENERGY_BY_LEVEL, compute_cochleagram
from cochannel_gui.auditory.filterbank import find_nearest_channels
from cochannel_gui.core.recording import Recording
from cochannel_gui.ui.timeline.spectrogram import FrequencyView, compute_spectrogram

WINDOW_SIZES = [view.window_size for view in FrequencyView if view.window_size]


@pytest.mark.parametrize("window_size", WINDOW_SIZES)
def test_tone_appears_at_its_time_and_frequency(window_size):
    times = np.arange(16000) / 16000
    recording = Recording(np.float32(np.sin(2 * np.pi * 3000 * times) * (times > 0.5)), 16000)
    levels = compute_spectrogram(recording, np.linspace(0, 1, 101), window_size)
    assert not levels[:, :48].any()
    assert (levels[:, 52:].argmax(axis=0) == 3000 / 8000 * (len(levels) - 1)).all()


@pytest.mark.parametrize("window_size", WINDOW_SIZES)
def test_white_noise_has_level_of_cochleagram(window_size):
    recording = Recording(np.random.default_rng(0).normal(0, 0.1, 64000).astype("f4"), 16000)
    energy = ENERGY_BY_LEVEL[compute_spectrogram(recording, np.linspace(0, 4, 400), window_size)]
    cochleagram = compute_cochleagram(recording.samples / recording.level, 0, 400)
    for hertz in (500, 2000, 5000):
        actual = energy[round(hertz / 8000 * (len(energy) - 1))].mean()
        expected = cochleagram[:, find_nearest_channels(hertz)].mean()
        assert 10 * np.log10(actual / expected) == pytest.approx(0, abs=1.5)
