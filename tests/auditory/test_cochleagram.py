import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cochannel_gui.auditory.cochleagram import compute_cochleagram
from cochannel_gui.auditory.filterbank import CENTER_FREQUENCIES, CHANNEL_COUNT, HOP_LENGTH
from tests.auditory.signals import SEEDS, filter_channels_reference, generate_noise


def test_compute_cochleagram_matches_channel_energy_over_20_ms():
    signal = generate_noise(0, 200 * HOP_LENGTH)
    power = filter_channels_reference(signal) ** 2
    hop_energy = power.reshape(CHANNEL_COUNT, -1, HOP_LENGTH).sum(axis=2)
    ratio = compute_cochleagram(signal)[1:-1] / (hop_energy[:, :-1] + hop_energy[:, 1:]).T
    assert np.percentile(abs(10 * np.log10(ratio)), 90) < 0.5


@given(st.integers(3, CHANNEL_COUNT - 4))
def test_compute_cochleagram_peaks_in_channel_of_tone(channel):
    tone = np.sin(2 * np.pi * CENTER_FREQUENCIES[channel] * np.arange(4000) / 16000)
    assert compute_cochleagram(tone)[12].argmax() == channel


@given(SEEDS, st.integers(0, 150), st.integers(1, 150))
def test_compute_cochleagram_of_frame_range_matches_slice_of_full_result(seed, start, frame_count):
    signal = generate_noise(seed, 300 * HOP_LENGTH)
    expected = compute_cochleagram(signal)[start : start + frame_count]
    actual = compute_cochleagram(signal, start, start + frame_count)
    np.testing.assert_allclose(actual, expected, rtol=0.05, atol=0.002 * expected.max())
