"""Decodes one audio track into a mono recording, with notes on what was repaired."""

from array import array
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cochannel_gui.core.mixdown import (
    INDEPENDENT_CHANNELS_NOTE,
    Mixdown,
    build_channel_weights,
    build_recording,
)
from cochannel_gui.core.recording import Recording, check_duration_and_rate, check_samples
from cochannel_gui.errors import CochannelError, escape_undecodable
from cochannel_gui.io.audio.decoder import TrackDecoder
from cochannel_gui.io.audio.gaps import format_gaps, insert_silence, mute_overloads
from cochannel_gui.utils.arrays import Floats
from cochannel_gui.utils.cancellation import CancelCheck

_MIN_RATE_SECONDS = 0.5  # a sample rate with a shorter duration counts as a corrupt frame header


class _MonoTrack(NamedTuple):
    samples: Floats  # float32 (samples,), without the silence of gaps
    sample_rate: int
    channel_weights: Floats  # (channels,), for the largest channel count in the track
    has_independent_channels: bool


def _build_initial_weights(channel_count: int, channel: int | None) -> Floats:
    if channel is None or channel_count == 1:  # a mono block belongs to every channel
        return np.full(channel_count, 1 / channel_count, np.float32)
    return np.asarray(np.arange(1, channel_count + 1) == channel, np.float32)


def _select_sample_rate(decoder: TrackDecoder) -> int:
    """Return the highest sample rate that `decoder` found for at least `_MIN_RATE_SECONDS`."""
    durations = decoder.seconds_by_rate.items()
    valid_rates = (rate for rate, seconds in durations if seconds >= _MIN_RATE_SECONDS)
    return max(valid_rates, default=decoder.sample_rate)


def _decode_to_mono(
    decoder: TrackDecoder, channel: int | None, check_cancelled: CancelCheck
) -> _MonoTrack:
    weights: dict[int, Floats] = {}  # by channel count, which may change within a file
    # The best rate and weights are known only at the end. If they differ, a second pass uses them.
    for _ in range(2):
        # An array is resized in place, whereas concatenating blocks would double the peak memory.
        buffer = array("f")
        mixdowns: dict[int, Mixdown] = {}
        for block in decoder:
            check_cancelled()
            check_samples(block)
            check_duration_and_rate(len(buffer) / decoder.sample_rate, decoder.sample_rate)
            channel_count = len(block)
            weights.setdefault(channel_count, _build_initial_weights(channel_count, channel))
            if channel is None and channel_count > 1:
                mixdowns.setdefault(channel_count, Mixdown(channel_count)).add_block(block)
            mono_block = block[0] if channel_count == 1 else weights[channel_count] @ block
            buffer.frombytes(mono_block.tobytes())
        if not weights:
            raise CochannelError("it contains no audio that can be decoded")
        sample_rate = decoder.sample_rate
        decoder.sample_rate = _select_sample_rate(decoder)
        best_weights = {count: mixdown.compute_weights() for count, mixdown in mixdowns.items()}
        if decoder.sample_rate == sample_rate and all(
            np.allclose(weights[count], best_weights[count]) for count in best_weights
        ):
            break
        weights |= best_weights
    max_channel_count = max(weights)
    return _MonoTrack(
        np.frombuffer(buffer, np.float32),
        sample_rate,
        weights[max_channel_count],
        max_channel_count in mixdowns and mixdowns[max_channel_count].has_independent_channels(),
    )


def _list_notes(
    name: str, decoder: TrackDecoder, duration_seconds: float, has_independent_channels: bool
) -> list[str]:
    notes = []
    if decoder.gaps:
        notes.append(
            f"{name} has gaps or damage at {format_gaps(decoder.gaps)}; silence stands in there."
        )
    if decoder.is_damaged:
        notes.append(
            f"{name} is cut short or damaged; "
            f"using the {duration_seconds:.1f} s that could be read."
        )
    if has_independent_channels:
        notes.append(
            f"{name}: {INDEPENDENT_CHANNELS_NOTE} "
            "To use one, pass --channel N, or choose File > Use one channel."
        )
    return notes


def read_track(
    path: Path, channel: int | None, track: int | None, check_cancelled: CancelCheck
) -> tuple[Recording, int | None]:
    """Return the recording and the number of the track that it came from."""
    decoder = TrackDecoder(path, track, check_cancelled)
    samples, sample_rate, weights, has_independent_channels = _decode_to_mono(
        decoder, channel, check_cancelled
    )
    gap_seconds = sum(gap.duration_seconds for gap in decoder.gaps)
    duration_seconds = len(samples) / sample_rate + gap_seconds
    check_duration_and_rate(duration_seconds, sample_rate)
    if channel is not None:
        weights = build_channel_weights(len(weights), channel)
    if decoder.gaps and decoder.is_lossy:
        mute_overloads(samples, sample_rate)
    name = escape_undecodable(path.name)
    notes = _list_notes(name, decoder, duration_seconds, has_independent_channels)
    recording = build_recording(samples, sample_rate, name, weights, notes)
    samples = insert_silence(recording.samples, sample_rate, decoder.gaps)
    return replace(recording, samples=samples, track_names=decoder.track_names), decoder.track
