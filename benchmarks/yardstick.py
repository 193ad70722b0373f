"""Prints the yardstick: the CPU seconds that 128 SciPy gammatone filters take per second of audio.

Speeds are stated as multiples of it, so that figures from different machines are comparable.
"""

import time
import timeit

import numpy as np
from scipy import signal

from benchmarks.entry_point import create_parser, run_main
from cochannel_gui.auditory.filterbank import (
    CHANNEL_COUNT,
    SAMPLE_RATE,
    channel_to_hertz,
    hertz_to_channel,
)

_MAX_CENTER_HERTZ = 7900  # SciPy requires a center below the Nyquist frequency
_DURATION_SECONDS = 5
_RUN_COUNT = 5


def measure_yardstick() -> float:
    """Return the CPU seconds per second of noise, in the fastest of several runs."""
    centers = channel_to_hertz(np.linspace(0, hertz_to_channel(_MAX_CENTER_HERTZ), CHANNEL_COUNT))
    coefficients = [signal.gammatone(center, "iir", fs=SAMPLE_RATE) for center in centers]
    noise = np.random.default_rng(0).standard_normal(_DURATION_SECONDS * SAMPLE_RATE)

    def apply_filters() -> None:
        for numerator, denominator in coefficients:
            signal.lfilter(numerator, denominator, noise)

    run_seconds = timeit.repeat(apply_filters, timer=time.process_time, repeat=_RUN_COUNT, number=1)
    return min(run_seconds) / _DURATION_SECONDS


def main() -> None:
    create_parser(__doc__).parse_args()
    print(f"{measure_yardstick():.4f}")


if __name__ == "__main__":
    run_main(main)
