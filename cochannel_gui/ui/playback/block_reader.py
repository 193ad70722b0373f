"""Renders a playback's audio on demand, in short blocks. It runs in a worker thread."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cochannel_gui.core.recording import Recording
from cochannel_gui.utils.arrays import Floats

# From a range of samples to those samples: (samples,), or (2, samples) for left and right.
type Renderer = Callable[[int, int], Floats]
FADE_SECONDS = 0.004
BLOCK_SECONDS = 0.02
_RENDER_AHEAD_SECONDS = 0.5


class PlaybackOptions(NamedTuple):
    """What the user can change during a playback, apart from its audio."""

    is_looping: bool = False
    speed: float = 1.0
    gain: float = 1.0


@dataclass
class Playback:
    """The state that the GUI thread and the worker share. Each field has a single writer."""

    recording: Recording
    start: int  # samples
    stop: int
    render: Renderer  # the GUI thread may replace it; the position stays
    options: PlaybackOptions  # written by the GUI thread
    position_seconds: float  # written by the worker


def create_ramp(first: float, last: float, sample_count: int) -> Floats:
    """Return float32 gains (samples, 1) that go linearly from `first` to `last`."""
    return np.linspace(first, last, sample_count, dtype=np.float32)[:, None]


def cross_fade(old_block: Floats, new_block: Floats) -> Floats:
    """Return `new_block`, faded in from `old_block` over the length of the shorter one."""
    count = min(len(old_block), len(new_block))
    head = old_block[:count] + (new_block[:count] - old_block[:count]) * create_ramp(0, 1, count)
    return np.concatenate([head, new_block[count:]])


class BlockReader:
    """Iterates over float32 blocks (samples, channels), which fade at both ends of the range.

    `offset` counts the samples from the start of the playback, over all repeats of a loop.
    """

    def __init__(self, playback: Playback, channel_count: int, offset: int) -> None:
        self._playback, self._channel_count = playback, channel_count
        self.offset = offset  # of the next block
        self.is_finished = False

    def _render_channels(self, render: Renderer, start: int, stop: int) -> Floats:
        """Mono audio goes to every channel, and a mono device gets the sum of left and right."""
        samples = np.atleast_2d(render(start, stop)).T
        if samples.shape[1] > self._channel_count:
            samples = samples.sum(axis=1, keepdims=True)
        return np.broadcast_to(samples, (len(samples), self._channel_count))

    def __iter__(self) -> Iterator[Floats]:
        playback = self._playback
        sample_rate, first, last = playback.recording.sample_rate, playback.start, playback.stop
        render = None
        buffer: Floats = np.zeros((0, self._channel_count), np.float32)  # starts at `offset`
        while not self.is_finished:
            position = first + self.offset % (last - first)
            count = min(round(BLOCK_SECONDS * sample_rate), last - position)
            block = buffer[:count]
            if render is not playback.render or len(block) < count:
                render = playback.render
                buffer_stop = min(position + round(_RENDER_AHEAD_SECONDS * sample_rate), last)
                buffer = self._render_channels(render, position, buffer_stop)
                block = cross_fade(block, buffer[:count])
            indices = np.arange(position, position + count)[:, None]
            edge_distances = np.minimum(indices - first, last - 1 - indices)
            fade_gains = np.minimum(edge_distances / (FADE_SECONDS * sample_rate), 1)
            buffer = buffer[count:]
            self.offset += count
            self.is_finished = position + count == last and not playback.options.is_looping
            yield (block * fade_gains).astype(np.float32, order="C")
