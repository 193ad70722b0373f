"""Mixes the channels of an array or a file down to a mono recording."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from cochannel_gui.core.recording import (
    MIN_DURATION_SECONDS,
    Recording,
    check_duration_and_rate,
    check_samples,
)
from cochannel_gui.errors import CochannelError
from cochannel_gui.utils.arrays import Floats, split_range

INDEPENDENT_CHANNELS_NOTE = (
    "The channels are nearly independent, and may already be one talker each. They were averaged."
)
# Correlations and power ratios are relative to the loudest channel.
_MAX_INDEPENDENT_CORRELATION = 0.3
_MAX_ANTIPHASE_CORRELATION = -0.3
_MIN_CHANNEL_POWER_RATIO = 1e-4
_BLOCK_SAMPLES = 2**18


class Mixdown:
    """Accumulates the covariance of channels, and derives their mixing weights from it."""

    def __init__(self, channel_count: int) -> None:
        self._products = np.zeros((channel_count, channel_count))
        self._sums = np.zeros(channel_count)
        self._sample_count = 0

    def add_block(self, block: Floats) -> None:
        """Add `block` (channels, samples) to the statistics."""
        samples = block.astype(float)
        self._products += samples @ samples.T
        self._sums += samples.sum(axis=1)
        self._sample_count += block.shape[1]

    def _compute_covariance(self) -> Floats:
        return self._products - np.outer(self._sums, self._sums) / max(self._sample_count, 1)

    def has_independent_channels(self) -> bool:
        """Return whether a channel within 20 dB of the loudest is nearly uncorrelated with it."""
        covariance = self._compute_covariance()
        power = covariance.diagonal().clip(min=0)
        threshold = _MAX_INDEPENDENT_CORRELATION * np.sqrt(power * power.max())
        is_uncorrelated = abs(covariance[power.argmax()]) < threshold
        return bool((is_uncorrelated & (power > power.max() / 100)).any())

    def compute_weights(self) -> Floats:
        """Return float32 (channels,) weights that average the channels.

        A silent channel has weight 0, and one in antiphase has a negative weight.
        """
        covariance = self._compute_covariance()
        power = covariance.diagonal().clip(min=0)
        loudest_index = power.argmax()
        threshold = _MAX_ANTIPHASE_CORRELATION * np.sqrt(power * power[loudest_index])
        is_antiphase = covariance[loudest_index] < threshold
        is_audible = power >= _MIN_CHANNEL_POWER_RATIO * power[loudest_index]
        signs = np.where(is_antiphase, -1, 1) * is_audible
        signs *= signs[np.flatnonzero(signs)[0]]
        return np.asarray(signs / abs(signs).sum(), np.float32)


def build_channel_weights(channel_count: int, channel: int) -> Floats:
    """Return float32 (channel_count,) weights that select `channel`, which counts from 1."""
    if not 1 <= channel <= channel_count:
        raise CochannelError(
            f"it has no channel {channel}; channel must be from 1 to {channel_count}"
        )
    return np.eye(channel_count, dtype=np.float32)[channel - 1]


def _format_mixdown(weights: Floats) -> str:
    if len(weights) == 1:
        return ""
    names = [
        f"{number} (inverted)" if weight < 0 else str(number)
        for number, weight in enumerate(weights.tolist(), 1)
        if weight
    ]
    if len(names) == 1:
        return f"Mono from channel {names[0]} of {len(weights)}"
    return f"Mono from the mean of channels {', '.join(names)} of {len(weights)}"


def build_recording(
    samples: Floats, sample_rate: int, name: str, weights: Floats, notes: Sequence[str] = ()
) -> Recording:
    """Build a recording from mono `samples`, which are the channels mixed by `weights`.

    It takes ownership of `samples`, and removes their DC offset in place.
    """
    if not len(samples):
        raise CochannelError("it holds no audio")
    if len(samples) < MIN_DURATION_SECONDS * sample_rate:
        raise CochannelError(
            f"it is too short for speech: the duration must be at least "
            f"{1000 * MIN_DURATION_SECONDS:.0f} ms, got {1000 * len(samples) // sample_rate} ms"
        )
    samples -= np.float32(samples.mean(dtype=float))
    mixdown = _format_mixdown(weights)
    return Recording(samples, int(sample_rate), name, len(weights), mixdown, tuple(notes))


def _orient_channels(array: NDArray[Any]) -> NDArray[Any]:
    """Validate `array`, and return it as (channels, samples). The longer axis is time."""
    if array.ndim not in (1, 2) or array.dtype.kind not in "iuf":
        raise CochannelError(
            "samples must be an array of real numbers with 1 or 2 dimensions, "
            f"got dtype {array.dtype} and shape {array.shape}"
        )
    if not array.size:
        raise CochannelError(f"it holds no audio: samples has shape {array.shape}")
    return np.atleast_2d(array.T if array.shape[0] >= array.shape[-1] else array)


def _mix_channels(channels: NDArray[Any], sample_rate: int, channel: int | None) -> Recording:
    """Mix `channels` (channels, samples) down, or select `channel` if it is given."""
    channel_count, sample_count = channels.shape
    check_duration_and_rate(sample_count / sample_rate, sample_rate)
    mixdown = Mixdown(channel_count)
    for start, stop in split_range(0, sample_count, _BLOCK_SAMPLES):
        check_samples(channels[:, start:stop])
        mixdown.add_block(channels[:, start:stop])
    notes = []
    if channel is None:
        weights = mixdown.compute_weights()
        if mixdown.has_independent_channels():
            notes.append(f"{INDEPENDENT_CHANNELS_NOTE} To use one, pass channel=N.")
    else:
        weights = build_channel_weights(channel_count, int(channel))
    samples = weights @ channels.astype(np.float32, copy=False)
    return build_recording(samples, sample_rate, "array", weights, notes)


def array_to_recording(samples: Any, rate: Any, channel: Any = None) -> Recording:
    """Validate the audio arguments of `separate`, and convert them to a recording.

    `samples` is (samples,), (samples, channels) or (channels, samples). `rate` is in Hz, and
    `channel` counts from 1.
    """
    if isinstance(rate, bool) or not isinstance(rate, Real):
        raise CochannelError(f"rate must be the sample rate in Hz, got {rate!r:.60}")
    if isinstance(channel, bool) or not isinstance(channel, Integral | None):
        raise CochannelError(f"channel must be None or an integer from 1, got {channel!r:.60}")
    try:
        array = np.asarray(samples)
    except (ValueError, TypeError, RuntimeError) as error:
        raise CochannelError(f"samples must be an array of real numbers: {error}") from None
    try:
        channels = _orient_channels(array)
        sample_rate = cast(float, rate)
        check_duration_and_rate(0, sample_rate)
        return _mix_channels(channels, int(sample_rate), cast(int | None, channel))
    except CochannelError as error:
        raise CochannelError(f"Cannot separate this array: {error}.") from None
