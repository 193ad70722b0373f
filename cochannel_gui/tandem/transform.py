"""The short-time Fourier transform of the separator's input and output."""

import numpy as np
import scipy

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.auditory.spectra import build_hann_window, frame_signal
from cochannel_gui.utils.arrays import Floats

WINDOW_SIZE = 4 * HOP_LENGTH
BIN_COUNT = WINDOW_SIZE // 2  # the Nyquist bin is dropped
WINDOW_NORM = (3 * WINDOW_SIZE / 8) ** 0.5  # dividing by it gives white noise unit power


def compute_spectrum(signal: Floats, start: int, stop: int) -> Floats:
    """Return the real and imaginary parts (frames, BIN_COUNT, 2) of frames `start` to `stop`."""
    window = build_hann_window(WINDOW_SIZE) / np.float32(WINDOW_NORM)
    spectrum = scipy.fft.rfft(frame_signal(signal, start, stop, WINDOW_SIZE) * window)
    return np.asarray(spectrum.view(np.float32).reshape(stop - start, -1, 2)[:, :BIN_COUNT])


def invert_spectrum(spectrum: Floats) -> Floats:
    """Invert `compute_spectrum`, from the center of the second frame to that of the second last.

    `spectrum` is (..., frames, BIN_COUNT, 2). Four windows overlap at every returned sample.
    """
    complex_spectrum = np.ascontiguousarray(spectrum).view(np.complex64)[..., 0]
    window = build_hann_window(WINDOW_SIZE) * (WINDOW_NORM / 1.5)
    frames = scipy.fft.irfft(complex_spectrum, WINDOW_SIZE) * window
    hops = frames.reshape(*frames.shape[:-1], 4, HOP_LENGTH)
    hop_count = frames.shape[-2] - 3
    overlap_sum = sum(hops[..., 3 - hop : 3 - hop + hop_count, hop, :] for hop in range(4))
    return np.reshape(overlap_sum, (*frames.shape[:-2], -1))
