"""What all stimuli share: their duration, their level, and the functions that build them."""

from typing import NamedTuple

import numpy as np
from numpy.polynomial.polynomial import polyval

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.utils.arrays import Floats

DURATION_SECONDS = 4  # equal for all, so that one can replace another during playback
REFERENCE_RMS = 0.05  # -26 dBFS
RAMP_SECONDS = 0.01


class Stimulus(NamedTuple):
    """A loop that starts and ends in silence."""

    samples: Floats  # (DURATION_SECONDS * SAMPLE_RATE,)
    fundamentals_hertz: tuple[float, ...] = ()  # of its harmonic sounds, if it has any


def build_times(duration_seconds: float) -> Floats:
    """Return the time (samples,) of each sample, in seconds."""
    return np.arange(round(duration_seconds * SAMPLE_RATE)) / SAMPLE_RATE


def build_gate(times: Floats, start_seconds: float, end_seconds: float) -> Floats:
    """Return gains (samples,) that are 0 outside the interval, with cosine ramps inside it."""
    edge_distances = np.minimum(times - start_seconds, end_seconds - times)
    return np.asarray(np.sin(np.pi / 2 * (edge_distances / RAMP_SECONDS).clip(0, 1)) ** 2)


def synthesize_tone(times: Floats, hertz: float | Floats) -> Floats:
    """Return a sinusoid (samples,) of unit RMS."""
    return np.asarray(np.sqrt(2) * np.sin(2 * np.pi * hertz * times))


def synthesize_harmonics(times: Floats, fundamental_hertz: float, gains: Floats) -> Floats:
    """Return the sum (samples,) of harmonics 1, 2, ... of unit RMS, times their complex `gains`."""
    phasors = np.exp(2j * np.pi * fundamental_hertz * times)
    return np.asarray(np.sqrt(2) * polyval(phasors, np.r_[0, gains]).imag)
