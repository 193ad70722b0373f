"""Spectral features of the pitch and voice networks, for both training and inference."""

from functools import cache
from itertools import pairwise, starmap

import numpy as np

from cochannel_gui.auditory.filterbank import SAMPLE_RATE, compute_bin_frequencies
from cochannel_gui.auditory.spectra import (
    compress_power,
    compute_channel_weights,
    compute_power_spectra,
)
from cochannel_gui.utils.arrays import Floats, Ints

MIN_PITCH_HERTZ = 62.0
BINS_PER_OCTAVE = 31
PITCH_BIN_COUNT = 96
PITCH_INPUT_COUNT = 64

# The window size, FFT size, harmonic count and half-harmonic count of each comb.
_COMB_PARAMETERS = ((1024, 2048, 20, 10), (512, 1024, 17, 8))
_BAND_EDGES_HERTZ = (50, 600, 1200, 2400, 4800)
_UNIT_FFT_SIZE = 1024


def hertz_to_pitch_bin(hertz: Floats) -> Floats:
    """Return fractional pitch bins. An unvoiced 0 Hz gives a large negative value."""
    return np.asarray(BINS_PER_OCTAVE * np.log2(np.maximum(hertz, 1) / MIN_PITCH_HERTZ))


def pitch_bin_to_hertz(pitch_bins: Floats) -> Floats:
    """Invert `hertz_to_pitch_bin`, preserving the dtype of `pitch_bins`."""
    return np.asarray(MIN_PITCH_HERTZ * 2 ** (pitch_bins / BINS_PER_OCTAVE))


PITCH_BIN_FREQUENCIES = pitch_bin_to_hertz(np.arange(PITCH_BIN_COUNT, dtype=float))


def hertz_to_octaves(hertz: Floats) -> Floats:
    """Return float32 octaves above 160 Hz, or 0 where `hertz` is 0."""
    return np.asarray(np.log2(np.where(hertz > 0, hertz, 160) / 160), np.float32)


@cache
def _compute_comb_bins(fft_size: int, harmonic_count: int, half_harmonic_count: int) -> Ints:
    """Return (pitch bins, multiples): the FFT bin of each harmonic, then of each half-harmonic."""
    harmonics = np.arange(harmonic_count) + 1
    multiples = np.concatenate([harmonics, np.arange(half_harmonic_count) + 0.5])
    bins = np.round(PITCH_BIN_FREQUENCIES[:, None] * multiples * fft_size / SAMPLE_RATE)
    return np.asarray(bins.clip(max=fft_size // 2), int)


@cache
def _compute_band_cosines(fft_size: int) -> list[tuple[slice, Floats]]:
    """Return each band's FFT bins, and their cosines (FFT bins, pitch bins) at each period."""
    edge_bins = [round(hertz * fft_size / SAMPLE_RATE) for hertz in _BAND_EDGES_HERTZ]
    phases = 2 * np.pi * compute_bin_frequencies(fft_size)[:, None] / PITCH_BIN_FREQUENCIES
    cosines = np.cos(phases).astype(np.float32)
    return [(band, cosines[band]) for band in starmap(slice, pairwise(edge_bins))]


def compute_pitch_inputs(signal: Floats, start: int, stop: int) -> Floats:
    """Return float32 (frames, PITCH_BIN_COUNT, PITCH_INPUT_COUNT) for frames `start` to `stop`.

    The inputs are the log power on and between harmonics, band periodicity and the bin's position.
    """
    # One gather from a table (frames, columns) is twice as fast as a strided write for each input.
    blocks: list[Floats] = []
    column_indices: list[Ints] = []

    def add_block(block: Floats, indices: Ints) -> None:
        column_indices.append(indices + sum(earlier.shape[1] for earlier in blocks))
        blocks.append(block)

    pitch_bins = np.arange(PITCH_BIN_COUNT)
    for window_size, fft_size, *harmonic_counts in _COMB_PARAMETERS:
        power = compute_power_spectra(signal, start, stop, window_size, fft_size)
        add_block(compress_power(power), _compute_comb_bins(fft_size, *harmonic_counts))
        magnitude = np.sqrt(power + np.float32(1e-5))
        for band, cosines in _compute_band_cosines(fft_size):
            band_magnitude = magnitude[:, band]
            scale = 4 / band_magnitude.sum(axis=1, keepdims=True)
            add_block(band_magnitude @ cosines * scale, pitch_bins)
    add_block(np.tile(np.linspace(-1, 1, PITCH_BIN_COUNT), (stop - start, 1)), pitch_bins)
    return np.hstack(blocks, dtype=np.float32).take(np.column_stack(column_indices), axis=1)


def compute_unit_features(
    signal: Floats, start: int, tracks: Floats, channel_step: int = 1
) -> tuple[Floats, Floats]:
    """Return log energy (3, frames, channels) and periodicity (tracks, 6, frames, channels).

    `tracks` (tracks, frames) holds pitch in Hz from frame `start`. Energy is over 16, 32 and 64 ms.
    Periodicity is the channel's normalized autocorrelation at the track's period: the cosine part,
    the sine part and their magnitude, over 32 and 64 ms. `channel_step` subsamples the channels.
    """
    stop = start + tracks.shape[1]
    weights = np.ascontiguousarray(compute_channel_weights(_UNIT_FFT_SIZE)[:, ::channel_step])
    power = np.stack(
        [compute_power_spectra(signal, start, stop, size, _UNIT_FFT_SIZE) for size in (512, 1024)]
    )
    power += np.float32(1e-6)
    energy = power @ weights
    short_window_power = compute_power_spectra(signal, start, stop, 256, 512)
    short_window_energy = short_window_power @ compute_channel_weights(512)[:, ::channel_step]
    periodicity = np.zeros((len(tracks), 6, *short_window_energy.shape), np.float32)
    angular_frequencies = (2 * np.pi * compute_bin_frequencies(_UNIT_FFT_SIZE)).astype(np.float32)
    for track_periodicity, track in zip(periodicity, tracks, strict=True):
        voiced_frames = np.flatnonzero(track)
        phases = angular_frequencies / track[voiced_frames, None].astype(np.float32)
        voiced_power = power[:, voiced_frames]
        voiced_energy = energy[:, voiced_frames]
        cosine = (voiced_power * np.cos(phases)) @ weights / voiced_energy
        sine = (voiced_power * np.sin(phases)) @ weights / voiced_energy
        magnitude = np.sqrt(cosine**2 + sine**2)
        track_periodicity[:, voiced_frames] = np.concatenate([cosine, sine, magnitude])
    return compress_power(np.concatenate([short_window_energy[None], energy])), periodicity
