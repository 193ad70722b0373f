"""A harmonic complex in which one harmonic is mistuned or starts early.

The complex follows Moore, Glasberg and Peters (1986): 12 harmonics of equal amplitude.
"""

import numpy as np

from cochannel_gui.stimuli.synthesis import (
    DURATION_SECONDS,
    REFERENCE_RMS,
    Stimulus,
    build_gate,
    build_times,
    synthesize_harmonics,
    synthesize_tone,
)

_FUNDAMENTAL_HERTZ = 200
_HARMONIC_COUNT = 12
_END_SECONDS = 0.9  # within each second


def _synthesize_complex(
    harmonic_number: float, frequency_ratio: float, start_seconds: float, lead_seconds: float
) -> Stimulus:
    """Return one complex in each second. One harmonic has its own frequency and onset."""
    times = build_times(1)
    gains = 1.0 * (np.arange(1, _HARMONIC_COUNT + 1) != harmonic_number)
    others = synthesize_harmonics(times, _FUNDAMENTAL_HERTZ, gains)
    target = synthesize_tone(times, frequency_ratio * harmonic_number * _FUNDAMENTAL_HERTZ)
    others *= build_gate(times, start_seconds, _END_SECONDS)
    target *= build_gate(times, start_seconds - lead_seconds, _END_SECONDS)
    samples = REFERENCE_RMS / np.sqrt(_HARMONIC_COUNT) * (others + target)
    return Stimulus(np.tile(samples, DURATION_SECONDS), (_FUNDAMENTAL_HERTZ,))


def synthesize_mistuning(*, mistuning_percent: float, harmonic_number: float) -> Stimulus:
    """Return complexes of 0.7 s, with one harmonic raised by `mistuning_percent`."""
    return _synthesize_complex(harmonic_number, 1 + mistuning_percent / 100, 0.2, 0)


def synthesize_asynchrony(*, lead_milliseconds: float, harmonic_number: float) -> Stimulus:
    """Return complexes of 0.45 s, with one harmonic that starts up to 400 ms before the rest."""
    return _synthesize_complex(harmonic_number, 1, 0.45, lead_milliseconds / 1000)
