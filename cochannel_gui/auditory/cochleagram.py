"""Energy in each unit of the gammatone filterbank.

Each channel is filtered in the frequency domain and inverted to an analytic signal at the lowest
sample rate that covers its band, which costs a small fraction of filtering at the full rate.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import scipy

from cochannel_gui.auditory.filterbank import (
    BANDWIDTHS,
    CENTER_FREQUENCIES,
    CHANNEL_COUNT,
    FRAME_RATE,
    HOP_LENGTH,
    SAMPLE_RATE,
    compute_filter_magnitudes,
    count_frames,
)
from cochannel_gui.utils.arrays import Floats, Ints, slice_with_padding, split_range

_MIN_LEVEL_DECIBELS = -70
# The energy of each uint8 level: the inverse of `quantize_energy`.
ENERGY_BY_LEVEL = (10 ** ((np.arange(256) / 2 + _MIN_LEVEL_DECIBELS) / 10)).astype(np.float32)

_ENVELOPE_RATE_HERTZ = 400
_STEPS_PER_FRAME = _ENVELOPE_RATE_HERTZ // FRAME_RATE
_BLOCK_FRAMES = 160  # in one FFT: small enough to fit in the CPU cache
_PADDING_FRAMES = 6  # on each side of a block: the decay time of the narrowest filter
_VALID_BLOCK_FRAMES = _BLOCK_FRAMES - 2 * _PADDING_FRAMES
_BAND_RATES_HERTZ = _ENVELOPE_RATE_HERTZ * np.array([1, 2, 3, 4, 6, 8, 12, 16])
_SKIRT_BANDWIDTHS = 3.5  # retained on each side of a center frequency, where the gain is -45 dB


class _Band(NamedTuple):
    """Adjacent channels whose analytic signals have the same sample rate."""

    channels: slice
    bins: Ints  # (channels, bins): indices into the spectrum of a block
    gains: Floats  # (channels, bins)


@lru_cache(maxsize=1)
def _build_bands() -> list[_Band]:
    bin_spacing = FRAME_RATE / _BLOCK_FRAMES
    spectrum_size = _BLOCK_FRAMES * HOP_LENGTH // 2 + 1
    rate_indices = np.searchsorted(_BAND_RATES_HERTZ, 2 * _SKIRT_BANDWIDTHS * BANDWIDTHS)
    rate_indices = rate_indices.clip(max=len(_BAND_RATES_HERTZ) - 1)
    bands = []
    for rate_index in np.unique(rate_indices):
        band_rate = _BAND_RATES_HERTZ[rate_index]
        channel_indices = np.flatnonzero(rate_indices == rate_index)
        channels = slice(channel_indices[0], channel_indices[-1] + 1)
        bin_count = round(band_rate / bin_spacing)
        center_bins = CENTER_FREQUENCIES[channels] / bin_spacing
        start_bins = np.round(center_bins - bin_count / 2).astype(int)
        bins = start_bins.clip(0, spectrum_size - bin_count)[:, None] + np.arange(bin_count)
        scale = np.float32(np.sqrt(2) * band_rate / SAMPLE_RATE)
        gains = compute_filter_magnitudes(bins * bin_spacing, channels) * scale
        bands.append(_Band(channels, bins, gains))
    return bands


def _compute_power_envelopes(signal: Floats, start: int, stop: int) -> Floats:
    """Return the mean power (steps, channels) in steps of 2.5 ms, from frame `start` to `stop`."""
    step_count = _BLOCK_FRAMES * _STEPS_PER_FRAME
    envelopes = []
    for block_start, block_stop in split_range(start, stop, _VALID_BLOCK_FRAMES):
        start_sample = (block_start - _PADDING_FRAMES) * HOP_LENGTH
        block = slice_with_padding(signal, start_sample, start_sample + _BLOCK_FRAMES * HOP_LENGTH)
        spectrum = scipy.fft.rfft(block.astype(np.float32))
        power = np.empty((CHANNEL_COUNT, step_count), np.float32)
        for channels, bins, gains in _build_bands():
            analytic = scipy.fft.ifft(spectrum.take(bins) * gains, overwrite_x=True)
            squares = np.square(analytic.view(np.float32)).reshape(len(bins) * step_count, -1)
            mean_weights = np.full(squares.shape[1], 2 / squares.shape[1], np.float32)
            power[channels] = (squares @ mean_weights).reshape(-1, step_count)
        start_step = _PADDING_FRAMES * _STEPS_PER_FRAME
        stop_step = start_step + (block_stop - block_start) * _STEPS_PER_FRAME
        envelopes.append(power[:, start_step:stop_step].T)
    return np.concatenate(envelopes)


def _sum_over_frames(envelopes: Floats) -> Floats:
    """Sum `envelopes` over 20 ms frames. The first frame is centered one hop after their start."""
    hops = envelopes.reshape(-1, _STEPS_PER_FRAME, CHANNEL_COUNT).sum(axis=1)
    return np.asarray((hops[:-1] + hops[1:]) * np.float32(SAMPLE_RATE / _ENVELOPE_RATE_HERTZ))


def compute_cochleagram(signal: Floats, start: int = 0, stop: int | None = None) -> Floats:
    """Return the float32 energy (frames, channels) of a 16 kHz signal, from `start` to `stop`."""
    stop = count_frames(len(signal)) if stop is None else stop
    return np.concatenate(
        [
            _sum_over_frames(_compute_power_envelopes(signal, chunk_start - 1, chunk_stop))
            for chunk_start, chunk_stop in split_range(start, stop, 8 * _VALID_BLOCK_FRAMES - 1)
        ]
    )


def quantize_energy(energy: Floats) -> Ints:
    """Convert the energy of a signal of unit RMS to uint8 levels, in steps of 0.5 dB."""
    decibels = 10 * np.log10(energy + np.float32(1e-12))
    return np.asarray((2 * (decibels - _MIN_LEVEL_DECIBELS)).round().clip(0, 255), np.uint8)
