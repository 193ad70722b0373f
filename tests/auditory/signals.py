"""Test signals, and direct implementations of the filterbank and GFCC to compare with."""

import numpy as np
from hypothesis import strategies as st
from scipy import fft

from cochannel_gui.auditory.filterbank import compute_bin_frequencies, compute_filter_magnitudes
from cochannel_gui.auditory.gfcc import DCT_MATRIX, compute_loudness

SEEDS = st.integers(0, 2**32 - 1)


def generate_noise(seed, sample_count):
    return np.random.default_rng(seed).standard_normal(sample_count, np.float32)


def filter_channels_reference(signal, use_synthesis_weights=False):
    """Return (channels, samples), filtered with one FFT at the full sample rate."""
    fft_size = len(signal) + 4096 + len(signal) % 2
    gains = compute_filter_magnitudes(compute_bin_frequencies(fft_size))
    if use_synthesis_weights:
        gains = gains**2 / (gains**2).sum(axis=0)
    return fft.irfft(fft.rfft(signal, fft_size) * gains)[:, : len(signal)]


def compute_gfcc(energy):
    """Return (frames, coefficients). Masked units have zero `energy` and contribute zero."""
    return compute_loudness(energy) @ DCT_MATRIX
