"""Short-time power spectra on the cochleagram's frames, and their mapping to its channels."""

from functools import cache

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from cochannel_gui.auditory.filterbank import (
    HOP_LENGTH,
    compute_bin_frequencies,
    compute_filter_magnitudes,
)
from cochannel_gui.utils.arrays import Floats, slice_with_padding


def build_hann_window(size: int) -> Floats:
    """Return a periodic float32 Hann window of `size` samples."""
    return np.hanning(size + 1)[:-1].astype(np.float32)


def frame_signal(signal: Floats, start: int, stop: int, frame_size: int) -> Floats:
    """Return read-only float32 (frames, frame_size), centered on frames `start` to `stop`."""
    start_sample = start * HOP_LENGTH - frame_size // 2
    stop_sample = start_sample + (stop - start - 1) * HOP_LENGTH + frame_size
    samples = slice_with_padding(signal, start_sample, stop_sample)
    return sliding_window_view(samples.astype(np.float32, copy=False), frame_size)[::HOP_LENGTH]


def compute_power_spectra(
    signal: Floats, start: int, stop: int, window_size: int, fft_size: int, step: int = 1
) -> Floats:
    """Return power (frames, bins) at every `step`th frame. White noise of variance 1 gives 1."""
    window = build_hann_window(window_size) / np.float32(np.sqrt(3 * window_size / 8))
    frames = frame_signal(signal, start, stop, window_size)[::step]
    spectra = scipy.fft.rfft(frames * window, fft_size)
    return np.asarray(np.square(spectra.real) + np.square(spectra.imag))


@cache
def compute_channel_weights(fft_size: int) -> Floats:
    """Return a (bins, channels) matrix that averages a power spectrum over each filter."""
    weights = np.square(compute_filter_magnitudes(compute_bin_frequencies(fft_size)))
    # Small weights are zeroed, since their products would be denormal numbers, which are slow.
    weights[weights < 1e-7] = 0
    return np.ascontiguousarray((weights / weights.sum(axis=1, keepdims=True)).T)


def compress_power(power: Floats) -> Floats:
    """Return the log of the `power` of a unit-RMS signal, scaled to the networks' input range."""
    return np.asarray(np.log(power + np.float32(1e-5)) * np.float32(0.25) + np.float32(0.4))
