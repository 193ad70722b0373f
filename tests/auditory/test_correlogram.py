import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

from cochannel_gui.auditory.correlogram import (
    compute_correlogram,
    compute_cross_channel_correlation,
    compute_summary_correlogram,
)
from cochannel_gui.auditory.filterbank import find_nearest_channels
from cochannel_gui.stimuli.complex_tones import synthesize_mistuning
from cochannel_gui.stimuli.double_vowels import synthesize_double_vowels
from tests.auditory.signals import SEEDS, generate_noise

TIMES = np.arange(8000) / 16000


def test_compute_correlogram_peaks_at_period():
    period, min_lag = 128, 40
    pulse_train = (np.arange(8000) % period == 0).astype(np.float32)
    summary = compute_correlogram(pulse_train, 25)[min_lag:].sum(axis=1)
    assert summary.argmax() + min_lag == pytest.approx(period, abs=1)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(SEEDS, st.floats(1e-3, 1e3))
def test_summary_and_cross_channel_correlation_match_definitions_at_any_gain(seed, gain):
    noise = generate_noise(seed, 8000)
    reference, correlogram = (compute_correlogram(noise * factor, 25) for factor in (1, gain))
    assert np.allclose(compute_summary_correlogram(correlogram), reference.mean(axis=1), atol=1e-4)
    expected = np.diagonal(np.corrcoef(reference.T), 1)
    assert np.allclose(compute_cross_channel_correlation(correlogram), expected, atol=1e-4)


def test_silence_gives_zeros():
    correlogram = compute_correlogram(np.zeros(8000, np.float32), 25)
    assert not compute_summary_correlogram(correlogram).any()
    assert not compute_cross_channel_correlation(correlogram).any()


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.floats(300, 1500), st.floats(1.5, 1.7))
def test_cross_channel_correlation_dips_only_between_two_tones(hertz, ratio):
    tones = np.sin(2 * np.pi * np.outer([hertz, ratio * hertz], TIMES)).sum(axis=0)
    correlation = compute_cross_channel_correlation(compute_correlogram(tones, 25))
    low, high = find_nearest_channels(np.array([hertz, ratio * hertz]))
    assert correlation[[low, high]].min() > 0.985  # the threshold of Hu and Wang (2010)
    assert correlation[low:high].min() < 0.95
    assert not correlation[-5:].any()  # these channels have no energy


@pytest.mark.parametrize("semitones", [0, 0.5, 1, 2, 4, 6])
def test_highest_summary_peaks_are_periods_of_double_vowels(semitones):
    stimulus = synthesize_double_vowels(difference_semitones=semitones, duration_milliseconds=600)
    summary = compute_summary_correlogram(compute_correlogram(stimulus.samples, 250))[:200]
    peaks, _ = signal.find_peaks(summary)
    peaks = peaks[peaks >= 40]
    expected_lags = sorted({160 / 2 ** (semitones / 12), 160})
    highest_lags = peaks[np.argsort(-summary[peaks])[: len(expected_lags)]]
    assert sorted(highest_lags) == pytest.approx(expected_lags, abs=1)


@pytest.mark.parametrize("harmonic_number", [2, 3, 4])
@pytest.mark.parametrize("percent", [0, 3, 6])
def test_only_mistuned_harmonic_leaves_ridge(harmonic_number, percent):
    stimulus = synthesize_mistuning(mistuning_percent=percent, harmonic_number=harmonic_number)
    numbers = np.arange(1, 7)
    ratios = 1 + percent / 100 * (numbers == harmonic_number)
    channels = find_nearest_channels(200 * numbers * ratios)
    ridge_lags = compute_correlogram(stimulus.samples, 55)[73:87, channels].argmax(axis=0) + 73
    assert ridge_lags == pytest.approx(80 / ratios, abs=1)
