"""Two simultaneous vowels, after Assmann and Summerfield (1990)."""

import numpy as np

from cochannel_gui.stimuli.synthesis import (
    REFERENCE_RMS,
    Stimulus,
    build_gate,
    build_times,
    synthesize_harmonics,
)
from cochannel_gui.utils.arrays import Floats

_AH_FORMANTS_HERTZ = np.array([650, 950, 2950, 3350, 3850], float)
_EE_FORMANTS_HERTZ = np.array([250, 2250, 3050, 3350, 3850], float)
_BANDWIDTHS_HERTZ = np.array([90, 110, 170, 250, 300])
_LOWER_FUNDAMENTAL_HERTZ = 100
_MAX_HARMONIC_HERTZ = 5000


def _synthesize_vowel(times: Floats, fundamental_hertz: float, formants_hertz: Floats) -> Floats:
    """Return a vowel (samples,) of unit RMS, from a cascade of resonators (Klatt 1980).

    The source falls by 6 dB per octave, as the glottal flow does after radiation from the lips.
    """
    hertz = fundamental_hertz * np.arange(1, _MAX_HARMONIC_HERTZ // fundamental_hertz + 1)
    # The resonators run at twice the highest frequency, which accounts for the higher formants.
    delays = np.exp(-1j * np.pi * hertz / _MAX_HARMONIC_HERTZ)[:, None]
    poles = np.exp(np.pi * (1j * formants_hertz - _BANDWIDTHS_HERTZ / 2) / _MAX_HARMONIC_HERTZ)
    gains = 1 / (hertz * np.prod((1 - poles * delays) * (1 - poles.conj() * delays), axis=1))
    return synthesize_harmonics(times, fundamental_hertz, gains / np.linalg.norm(gains))


def synthesize_double_vowels(
    *, difference_semitones: float, duration_milliseconds: float
) -> Stimulus:
    """Return "ah", "ee" and then twice their sum, each centered in one second.

    Both have the same RMS. The fundamental of "ee" is `difference_semitones` above that of "ah".
    """
    times, half_duration = build_times(1), duration_milliseconds / 2000
    higher_hertz = _LOWER_FUNDAMENTAL_HERTZ * 2 ** (difference_semitones / 12)
    gate = build_gate(times, 0.5 - half_duration, 0.5 + half_duration)
    ah = _synthesize_vowel(times, _LOWER_FUNDAMENTAL_HERTZ, _AH_FORMANTS_HERTZ)
    ee = _synthesize_vowel(times, higher_hertz, _EE_FORMANTS_HERTZ)
    samples = np.ravel(np.stack([ah, ee, ah + ee, ah + ee]) * gate) * REFERENCE_RMS / 2**0.5
    return Stimulus(samples, (_LOWER_FUNDAMENTAL_HERTZ, higher_hertz))
