"""The correlogram of one frame, its summary, and its cross-channel correlation."""

import numpy as np
import scipy

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.auditory.spectra import (
    build_hann_window,
    compute_channel_weights,
    compute_power_spectra,
)
from cochannel_gui.utils.arrays import Floats

LAG_COUNT = 15 * SAMPLE_RATE // 1000
_WINDOW_SIZE = 1024
_FFT_SIZE = 2048
# To the strongest channel. Without it, normalization would fill empty channels with leakage.
_MIN_POWER_RATIO = 1e-5


def compute_correlogram(signal: Floats, frame: int) -> Floats:
    """Return each channel's normalized autocorrelation (LAG_COUNT, channels), in [-1, 1].

    It is divided by the window's own autocorrelation. A channel without energy is all 0.
    """
    power = compute_power_spectra(signal, frame, frame + 1, _WINDOW_SIZE, _FFT_SIZE)[0]
    channel_power = compute_channel_weights(_FFT_SIZE) * power[:, None]
    correlation = scipy.fft.irfft(channel_power, axis=0)[:LAG_COUNT]
    window_power = abs(scipy.fft.rfft(build_hann_window(_WINDOW_SIZE), _FFT_SIZE)) ** 2
    window_correlation = scipy.fft.irfft(window_power)[:LAG_COUNT, None]
    is_active = correlation[0] > _MIN_POWER_RATIO * correlation[0].max()
    normalized = correlation * is_active / (correlation[0] + 1e-30)
    return np.asarray(normalized * window_correlation[0] / window_correlation).clip(-1, 1)


def compute_summary_correlogram(correlogram: Floats) -> Floats:
    """Return the sum (lags,) over channels, scaled to 1 at lag 0, or all 0 for silence."""
    summary = correlogram.sum(axis=1)
    return np.asarray(summary / (summary[0] or 1))


def compute_cross_channel_correlation(correlogram: Floats) -> Floats:
    """Return Pearson's r (channels - 1,) over lags, of each channel with the next higher one.

    It is near 1 where one component drives both, and 0 where either has no energy.
    """
    centered = correlogram - correlogram.mean(axis=0)
    standardized = centered / (np.linalg.norm(centered, axis=0) + 1e-30)
    return np.asarray(np.vecdot(standardized[:, :-1], standardized[:, 1:], axis=0)).clip(-1, 1)
