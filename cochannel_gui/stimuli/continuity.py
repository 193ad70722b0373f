"""A tone with gaps that noise may fill, after Warren, Obusek and Ackroff (1972)."""

import numpy as np

from cochannel_gui.auditory.filterbank import compute_bin_frequencies
from cochannel_gui.stimuli.synthesis import (
    DURATION_SECONDS,
    RAMP_SECONDS,
    REFERENCE_RMS,
    Stimulus,
    build_gate,
    build_times,
    synthesize_tone,
)
from cochannel_gui.utils.arrays import Floats

_TONE_HERTZ = 1000
_TONE_RMS = REFERENCE_RMS / 5  # leaves 14 dB for the noise
_MARGIN_SECONDS = 0.25  # of silence at each end
_NOISE_SEED = 0


def _synthesize_octave_noise(sample_count: int) -> Floats:
    """Return Gaussian noise (samples,) of unit RMS, in the octave centered on the tone."""
    spectrum = np.fft.rfft(np.random.default_rng(_NOISE_SEED).standard_normal(sample_count))
    ratios = compute_bin_frequencies(sample_count) / _TONE_HERTZ
    noise = np.fft.irfft(spectrum * ((ratios > 2**-0.5) & (ratios < 2**0.5)), sample_count)
    return np.asarray(noise / noise.std())


def synthesize_continuity(*, noise_decibels: float, gap_milliseconds: float) -> Stimulus:
    """Return a tone that is absent for `gap_milliseconds` around 1, 2 and 3 s.

    `noise_decibels` is the level in the gaps relative to the tone, or -inf for silence. The tone
    and the noise cross-fade just outside each gap, since a silence there would end the illusion.
    """
    times = build_times(DURATION_SECONDS)
    half_width = gap_milliseconds / 2000 + RAMP_SECONDS
    gap_centers = times.round().clip(1, DURATION_SECONDS - 1)
    noise_gate = build_gate(times - gap_centers, -half_width, half_width)
    tone_gate = build_gate(times, _MARGIN_SECONDS, DURATION_SECONDS - _MARGIN_SECONDS) - noise_gate
    noise = 10 ** (noise_decibels / 20) * noise_gate * _synthesize_octave_noise(len(times))
    return Stimulus(_TONE_RMS * (tone_gate * synthesize_tone(times, _TONE_HERTZ) + noise))
