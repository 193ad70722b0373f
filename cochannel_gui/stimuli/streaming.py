"""The ABA- sequence of van Noorden (1975)."""

import numpy as np

from cochannel_gui.stimuli.synthesis import (
    DURATION_SECONDS,
    REFERENCE_RMS,
    Stimulus,
    build_gate,
    build_times,
    synthesize_tone,
)

_A_HERTZ = 500
_TONE_SECONDS = 0.055  # at every rate, so that only the silence between tones changes


def synthesize_streaming(*, gap_semitones: float, beats_per_second: float) -> Stimulus:
    """Return cycles of four beats: tone A, tone B `gap_semitones` higher, tone A and a rest.

    An integer `beats_per_second` fits whole cycles in the loop, which then keeps the rhythm.
    """
    beats, beat_phases = np.divmod(build_times(DURATION_SECONDS) * beats_per_second, 1)
    times = (beat_phases - 0.5) / beats_per_second  # from the center of each beat
    cycle_hertz = _A_HERTZ * np.array([1, 2 ** (gap_semitones / 12), 1, 0])
    tones = synthesize_tone(times, cycle_hertz.take(beats.astype(int), mode="wrap"))
    gate = build_gate(times, -_TONE_SECONDS / 2, _TONE_SECONDS / 2)
    return Stimulus(REFERENCE_RMS * tones * gate)
