"""The time-frequency grid: 128 fourth-order gammatone filters and 10 ms frames.

Arrays of units are shaped (frames, channels). Frame t is centered on sample t * HOP_LENGTH.
"""

from typing import Any

import numpy as np

from cochannel_gui.utils.arrays import Floats

SAMPLE_RATE = 16000
HOP_LENGTH = 160
FRAME_RATE = SAMPLE_RATE // HOP_LENGTH
CHANNEL_COUNT = 128


def _hertz_to_erb_rate(hertz: Any) -> Any:
    return 21.4 * np.log10(1 + 0.00437 * hertz)


_MIN_ERB_RATE = _hertz_to_erb_rate(50)
_MAX_ERB_RATE = _hertz_to_erb_rate(8000)


def channel_to_hertz(channel: Any) -> Any:
    """Return the center frequency of a fractional channel index."""
    erb_rate = channel * ((_MAX_ERB_RATE - _MIN_ERB_RATE) / (CHANNEL_COUNT - 1)) + _MIN_ERB_RATE
    return (10 ** (erb_rate / 21.4) - 1) / 0.00437


CENTER_FREQUENCIES = channel_to_hertz(np.arange(CHANNEL_COUNT))  # (channels,) in Hz
BANDWIDTHS = 1.019 * 24.7 * (1 + 0.00437 * CENTER_FREQUENCIES)  # (channels,) in Hz


def hertz_to_channel(hertz: Any) -> Any:
    """Return the fractional channel index whose center frequency is `hertz`."""
    erb_offset = _hertz_to_erb_rate(hertz) - _MIN_ERB_RATE
    return erb_offset / (_MAX_ERB_RATE - _MIN_ERB_RATE) * (CHANNEL_COUNT - 1)


def find_nearest_channels(hertz: Any) -> Any:
    """Return the index of the channel nearest to each frequency."""
    return np.clip(np.round(hertz_to_channel(hertz)), 0, CHANNEL_COUNT - 1).astype(int)


def count_frames(sample_count: int) -> int:
    """Return the number of frames up to the first that is centered at or after `sample_count`."""
    return -(-sample_count // HOP_LENGTH) + 1


def compute_filter_magnitudes(hertz: Floats, channels: slice = slice(None)) -> Floats:
    """Return float32 magnitude responses (channels, frequencies).

    `hertz` is (frequencies,), or (channels, frequencies) to give each channel its own.
    """
    detuning = (hertz - CENTER_FREQUENCIES[channels, None]) / BANDWIDTHS[channels, None]
    return np.asarray(1 / np.square(1 + np.square(detuning)), np.float32)


def compute_bin_frequencies(fft_size: int) -> Floats:
    """Return the frequency in Hz of each bin of a real FFT at SAMPLE_RATE."""
    return np.fft.rfftfreq(fft_size, 1 / SAMPLE_RATE)
