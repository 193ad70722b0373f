"""Computes the visible columns of a spectrogram, on the cochleagram's scale of levels."""

from enum import Enum

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from cochannel_gui.auditory.cochleagram import ENERGY_BY_LEVEL
from cochannel_gui.auditory.filterbank import (
    BANDWIDTHS,
    CENTER_FREQUENCIES,
    HOP_LENGTH,
    SAMPLE_RATE,
    compute_bin_frequencies,
)
from cochannel_gui.auditory.spectra import build_hann_window
from cochannel_gui.core.recording import Recording
from cochannel_gui.ui.timeline.color_table import LEVEL_COUNT, LEVELS_PER_DECIBEL
from cochannel_gui.utils.arrays import Floats, Ints

_MIN_FFT_SIZE = 256
_MAX_COLUMN_COUNT = 800  # that are computed; neighboring pixels repeat them


class FrequencyView(Enum):
    """The analysis in the main lane: its title, and a spectrogram's window in samples."""

    COCHLEAGRAM = "Cochleagram", 0
    NARROWBAND = "Spectrogram", 512  # resolves harmonics
    WIDEBAND = "Wideband", 96  # resolves formants and glottal pulses

    def __init__(self, title: str, window_size: int) -> None:
        self.title, self.window_size = title, window_size


def compute_spectrogram(recording: Recording, times: Floats, window_size: int) -> Ints:
    """Return uint8 levels (bins, times) for evenly spaced `times` in seconds.

    White noise has the same level as in the cochleagram's channel at each frequency.
    """
    sample_count = (times[-1] - times[0]) * SAMPLE_RATE
    # A fixed grid from sample 0 keeps the image from flickering as it scrolls.
    hop_length = max(round(sample_count / _MAX_COLUMN_COUNT), window_size // 16)
    hops, columns = np.unique((times * SAMPLE_RATE / hop_length).round(), return_inverse=True)
    frames = sliding_window_view(recording.analysis_samples, window_size)
    starts = (hops.astype(int) * hop_length - window_size // 2).clip(0, len(frames) - 1)
    window, fft_size = build_hann_window(window_size), max(window_size, _MIN_FFT_SIZE)
    window /= np.linalg.norm(window) * recording.level
    spectra = scipy.fft.rfft(frames[starts] * window, fft_size)
    power = np.square(spectra.real) + np.square(spectra.imag)
    bandwidths = np.interp(compute_bin_frequencies(fft_size), CENTER_FREQUENCIES, BANDWIDTHS)
    power *= (2 * HOP_LENGTH * bandwidths / (SAMPLE_RATE / 2) / ENERGY_BY_LEVEL[0]).astype(
        np.float32
    )
    # This is `quantize_energy`, whose log10 would take as long as all the rest.
    levels = np.log(power + np.float32(1e-6)) * np.float32(LEVELS_PER_DECIBEL * 10 / np.log(10))
    levels = levels.round().clip(0, LEVEL_COUNT - 1).astype(np.uint8)
    return np.ascontiguousarray(levels.take(columns, axis=0).T)
