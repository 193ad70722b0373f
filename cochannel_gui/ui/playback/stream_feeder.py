"""Writes a playback to an output stream. It runs in a worker thread, and uses no Qt."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import soxr

from cochannel_gui.core.recording import Recording
from cochannel_gui.ui.playback.block_reader import (
    BLOCK_SECONDS,
    BlockReader,
    Playback,
    create_ramp,
    cross_fade,
)
from cochannel_gui.ui.playback.tempo import change_tempo
from cochannel_gui.utils.arrays import Floats
from cochannel_gui.utils.cancellation import CancelCheck

# Samples (samples, channels), and the `BlockReader.offset` that their end corresponds to.
type _Block = tuple[Floats, float]
# Silence around the audio, in lengths of PortAudio's buffer. A sound server has a buffer of its
# own, and loses the first milliseconds of a new stream.
_LEADING_BUFFER_COUNT, _TRAILING_BUFFER_COUNT = 0.25, 2
_SOFT_CLIP_THRESHOLD = 0.75
_HISTORY_BLOCK_COUNT = 100  # more than a device's buffer holds


def compute_playback_gain(recording: Recording) -> float:
    """Return the gain that puts speech at about -22 dBFS, with peaks at -3 dBFS or less."""
    return min(0.08 / recording.level, 0.7 / (recording.peak or 1))


def _apply_soft_clip(samples: Floats) -> Floats:
    """Compress magnitudes above the threshold smoothly, so that none exceeds 1."""
    linear_part = samples.clip(-_SOFT_CLIP_THRESHOLD, _SOFT_CLIP_THRESHOLD)
    headroom = 1 - _SOFT_CLIP_THRESHOLD
    return np.asarray(linear_part + headroom * np.tanh((samples - linear_part) / headroom))


def _iter_tempo_blocks(playback: Playback, channel_count: int) -> Iterator[_Block]:
    """Yield the audio at the current speed. A new speed is cross-faded in at the same offset."""
    speed, offset = playback.options.speed, 0.0

    def start_reading() -> tuple[BlockReader, Iterator[Floats]]:
        reader = BlockReader(playback, channel_count, round(offset))
        return reader, change_tempo(reader, speed, playback.recording.sample_rate, channel_count)

    reader, blocks = start_reading()
    while (block := next(blocks, None)) is not None:
        if playback.options.speed != speed and not reader.is_finished:
            speed = playback.options.speed
            reader, blocks = start_reading()
            block = cross_fade(block, next(blocks))
        offset = min(offset + len(block) * speed, reader.offset)
        yield block, offset


def _iter_device_blocks(stream: Any, playback: Playback) -> Iterator[_Block]:
    """Yield the audio at the current volume and the device's rate, and then silence."""
    recording, channel_count = playback.recording, stream.channels
    resampler = soxr.ResampleStream(
        recording.sample_rate, stream.samplerate, channel_count, quality="MQ"
    )
    level_gain, gain, offset = compute_playback_gain(recording), playback.options.gain, 0.0
    for block, offset in _iter_tempo_blocks(playback, channel_count):
        old_gain, gain = gain, playback.options.gain
        gains = create_ramp(level_gain * old_gain, level_gain * gain, len(block))
        yield resampler.resample_chunk(block * gains), offset
    yield resampler.resample_chunk(np.zeros((0, channel_count), np.float32), last=True), offset
    # On ALSA, PortAudio's stop() drops the buffer, so silence must push the audio through it.
    yield from _create_silence(stream, _TRAILING_BUFFER_COUNT, offset)


def _create_silence(stream: Any, buffer_count: float, offset: float) -> list[_Block]:
    block = np.zeros((round(BLOCK_SECONDS * stream.samplerate), stream.channels), np.float32)
    return [(block, offset)] * math.ceil(buffer_count * stream.latency / BLOCK_SECONDS)


def feed_stream(stream: Any, playback: Playback, check_cancelled: CancelCheck) -> None:
    """Write `playback` to a started sounddevice stream, and update its position, until it ends."""
    # The count of written samples after each recent block, and the offset that it reached.
    written_counts = deque([0], _HISTORY_BLOCK_COUNT)
    offsets = deque([0.0], _HISTORY_BLOCK_COUNT)
    leading_silence = _create_silence(stream, _LEADING_BUFFER_COUNT, 0)
    for samples, offset in chain(leading_silence, _iter_device_blocks(stream, playback)):
        check_cancelled()
        stream.write(_apply_soft_clip(samples))
        written_counts.append(written_counts[-1] + len(samples))
        offsets.append(offset)
        played_count = written_counts[-1] - stream.latency * stream.samplerate
        last_played_offset = max(float(np.interp(played_count, written_counts, offsets)) - 1, 0)
        position = playback.start + last_played_offset % (playback.stop - playback.start)
        playback.position_seconds = position / playback.recording.sample_rate
    stream.stop()
