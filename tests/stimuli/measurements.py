"""Checks of each stimulus against its parameters, which use none of the code that made it."""

import numpy as np
import pytest
from scipy import ndimage, signal

RATE = 16000
EXPECTED_DECIBELS = -26
_FFT_SIZE = 2**18
_HERTZ = np.fft.rfftfreq(_FFT_SIZE, 1 / RATE)


def slice_seconds(samples, start, end):
    return samples[round(start * RATE) : round(end * RATE)]


def measure_decibels(samples):
    return 10 * np.log10(np.mean(samples**2))


def measure_band_decibels(samples, low_hertz, high_hertz):
    hertz, density = signal.periodogram(samples, RATE, "hann", _FFT_SIZE, detrend=False)
    return 10 * np.log10(density[(hertz >= low_hertz) & (hertz < high_hertz)].sum() * hertz[1])


def find_partials(samples, range_decibels=40):
    """Return the frequency and the RMS level in dB of each peak of the spectrum."""
    _, power = signal.periodogram(samples, RATE, "blackman", _FFT_SIZE, scaling="spectrum")
    peaks, _ = signal.find_peaks(power, height=power.max() * 10 ** (-range_decibels / 10))
    return _HERTZ[peaks], 10 * np.log10(power[peaks])


def find_bursts(samples):
    """Return the start and the end (bursts, 2) in seconds of each sound between silences."""
    is_sound = ndimage.binary_closing(abs(samples) > 1e-5, np.ones(RATE // 500))
    return np.flatnonzero(np.diff(is_sound, prepend=False, append=False)).reshape(-1, 2) / RATE


def assert_streaming(samples, gap_semitones, beats_per_second):
    bursts = find_bursts(samples)
    # The first tone of the next loop follows the last.
    intervals = np.diff([*bursts.mean(axis=1), bursts[0].mean() + len(samples) / RATE])
    assert intervals * beats_per_second == pytest.approx(
        [1, 1, 2] * int(beats_per_second), abs=0.02
    )
    partials = [find_partials(slice_seconds(samples, *burst), 10) for burst in bursts]
    semitones = 12 * np.log2(np.hstack([hertz for hertz, _ in partials]) / 500)
    assert semitones == pytest.approx([0, gap_semitones, 0] * int(beats_per_second), abs=0.02)
    levels = np.hstack([decibels for _, decibels in partials])
    assert levels == pytest.approx(EXPECTED_DECIBELS, abs=0.3)


def _assert_complex(samples, expected_hertz):
    hertz, decibels = find_partials(samples)
    assert hertz == pytest.approx(expected_hertz, abs=0.1)
    assert np.ptp(decibels) < 0.1
    assert measure_decibels(samples) == pytest.approx(EXPECTED_DECIBELS, abs=0.2)


def assert_mistuning(samples, mistuning_percent, harmonic_number):
    expected_hertz = 200.0 * np.arange(1, 13)
    expected_hertz[int(harmonic_number) - 1] *= 1 + mistuning_percent / 100
    bursts = find_bursts(samples)
    assert len(bursts) == 4
    for start, end in bursts:
        _assert_complex(slice_seconds(samples, start + 0.01, end - 0.01), expected_hertz)


def assert_asynchrony(samples, lead_milliseconds, harmonic_number):
    for second in np.split(samples, 4):
        spectrum, hertz = np.fft.fft(second), np.fft.fftfreq(RATE, 1 / RATE)
        edges = []  # where each harmonic's envelope crosses half of its maximum
        for number in range(1, 13):
            envelope = abs(np.fft.ifft(spectrum * np.exp(-(((hertz - 200 * number) / 70) ** 2))))
            edges.append(np.flatnonzero(envelope > envelope.max() / 2)[[0, -1]] * 1000 / RATE)
        onsets, offsets = np.transpose(edges)
        expected_leads = lead_milliseconds * (np.arange(1, 13) == harmonic_number)
        assert onsets.max() - onsets == pytest.approx(expected_leads, abs=1.5)
        assert np.ptp(offsets) < 1.5
        _assert_complex(slice_seconds(second, 0.5, 0.85), 200 * np.arange(1, 13))


def assert_double_vowels(samples, difference_semitones, duration_milliseconds):
    bursts = find_bursts(samples)
    assert 1000 * np.diff(bursts).ravel() == pytest.approx([duration_milliseconds] * 4, abs=3)
    ah, ee, *mixtures = np.split(samples, 4)
    assert np.allclose(mixtures, ah + ee, atol=1e-5)
    assert measure_decibels(ah) == pytest.approx(measure_decibels(ee), abs=0.3)
    fundamentals = 100, 100 * 2 ** (difference_semitones / 12)
    for vowel, fundamental in zip((ah, ee), fundamentals, strict=True):
        burst = slice_seconds(vowel, *bursts[0])
        hertz, _ = find_partials(burst, 25)
        numbers = np.round(hertz / fundamental)
        assert np.gcd.reduce(numbers.astype(int)) == 1
        assert hertz / numbers == pytest.approx(fundamental, rel=0.01)


def assert_continuity(samples, noise_decibels, gap_milliseconds):
    half_gap = gap_milliseconds / 2000
    hertz, (tone_decibels,) = find_partials(slice_seconds(samples, 0.3, 0.99 - half_gap))
    assert hertz == pytest.approx([1000], abs=0.1)
    assert tone_decibels == pytest.approx(-40, abs=0.1)
    bursts = find_bursts(samples)
    if noise_decibels == -np.inf:
        expected_edges = np.add.outer([1, 2, 3], [-half_gap, half_gap]).ravel()
        assert bursts.ravel()[1:-1] == pytest.approx(expected_edges, abs=0.001)
        return
    assert len(bursts) == 1
    gaps = [slice_seconds(samples, center - half_gap, center + half_gap) for center in (1, 2, 3)]
    noise_level = measure_decibels(np.concatenate(gaps))
    assert noise_level - tone_decibels == pytest.approx(noise_decibels, abs=1)
    for gap in gaps:
        in_band_decibels = measure_band_decibels(gap, 650, 1470)
        assert in_band_decibels == pytest.approx(measure_band_decibels(gap, 0, 8000), abs=0.01)
    after_gap = slice_seconds(samples, 1.01 + half_gap, 1.99 - half_gap)
    assert measure_decibels(after_gap) == pytest.approx(tone_decibels, abs=0.05)


ASSERTION_BY_NAME = {
    "streaming": assert_streaming,
    "mistuning": assert_mistuning,
    "asynchrony": assert_asynchrony,
    "double_vowels": assert_double_vowels,
    "continuity": assert_continuity,
}
