"""Changes the speed of audio without changing its pitch."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from cochannel_gui.utils.arrays import Floats

# atempo drops the last part of its input, so this much silence follows the audio.
_PADDING_SECONDS = 0.1


def change_tempo(
    blocks: Iterable[Floats], speed: float, sample_rate: int, channel_count: int
) -> Iterator[Floats]:
    """Yield float32 `blocks` (samples, channels) at `speed`, through FFmpeg's atempo filter.

    At a `speed` of 1 they are yielded unchanged. At any other, a short silence follows them.
    """
    if speed == 1:
        yield from blocks
        return
    import av.filter  # FFmpeg is slow to load, so nothing imports it before the first paint

    layout = "mono" if channel_count == 1 else "stereo"
    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add_abuffer(format="flt", sample_rate=sample_rate, layout=layout),
        graph.add("atempo", str(speed)),
        graph.add("abuffersink"),
    ).configure()

    def create_frame(block: Floats) -> av.AudioFrame:
        interleaved = np.asarray(block, np.float32).reshape(1, -1)
        frame = av.AudioFrame.from_ndarray(interleaved, format="flt", layout=layout)
        frame.sample_rate = sample_rate
        return frame

    padding = np.zeros((round(_PADDING_SECONDS * sample_rate), channel_count), np.float32)
    for frame in chain(map(create_frame, chain(blocks, [padding])), [None]):
        graph.push(frame)
        while True:
            try:
                output = graph.pull()
            except av.BlockingIOError, av.EOFError:
                break
            assert isinstance(output, av.AudioFrame)
            yield np.asarray(output.to_ndarray(), np.float32).reshape(-1, channel_count)
