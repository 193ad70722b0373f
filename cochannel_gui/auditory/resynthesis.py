"""Resynthesizes a waveform from a signal and a time-frequency mask."""

from functools import cache

import numpy as np
import scipy

from cochannel_gui.auditory.filterbank import (
    HOP_LENGTH,
    compute_bin_frequencies,
    compute_filter_magnitudes,
)
from cochannel_gui.auditory.spectra import build_hann_window, frame_signal
from cochannel_gui.utils.arrays import Floats, split_range

_FFT_SIZE = 1280  # a 20 ms frame, and 30 ms on each side for the filters' impulse responses
CONTEXT_FRAMES = _FFT_SIZE // 2 // HOP_LENGTH  # that `resynthesize` reads on each side of a frame
_CENTER_SAMPLES = slice(_FFT_SIZE // 2 - HOP_LENGTH, _FFT_SIZE // 2 + HOP_LENGTH)
_BLOCK_FRAMES = 64


@cache
def _compute_synthesis_weights() -> Floats:
    """Return (channels, bins). Each column sums to 1, so an all-ones mask returns the input."""
    power = np.square(compute_filter_magnitudes(compute_bin_frequencies(_FFT_SIZE)))
    power[power < 1e-9] = 0
    return np.asarray(power / power.sum(axis=0))


def resynthesize(signal: Floats, mask: Floats, start: int = 0) -> Floats:
    """Apply `mask` (..., frames, channels), whose first frame is `start`, to a 16 kHz signal.

    Returns float32 (..., samples), from the center of the mask's first frame to that of its last.
    A weighted sum of zero-phase channels is a single filter, so each frame takes one FFT.
    Hann windows then cross-fade between frames.
    """
    frames = np.empty((*mask.shape[:-1], 2 * HOP_LENGTH), np.float32)
    for block_start, block_stop in split_range(0, mask.shape[-2], _BLOCK_FRAMES):
        block = frame_signal(signal, start + block_start, start + block_stop, _FFT_SIZE)
        block_mask = mask[..., block_start:block_stop, :].astype(np.float32)
        gains = block_mask @ _compute_synthesis_weights()
        spectra = scipy.fft.rfft(block)
        filtered = scipy.fft.irfft(spectra * gains, overwrite_x=True)
        frames[..., block_start:block_stop, :] = filtered[..., _CENTER_SAMPLES]
    frames *= build_hann_window(2 * HOP_LENGTH)
    hops = frames[..., :-1, HOP_LENGTH:] + frames[..., 1:, :HOP_LENGTH]
    return hops.reshape(*mask.shape[:-2], -1)
