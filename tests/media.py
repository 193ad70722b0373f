"""Encodes test audio with FFmpeg."""

import io
from fractions import Fraction

import av
import numpy as np
import soxr
from av.stream import Disposition


def encode_tracks(
    format_name, codec, signals, rate=48000, default_index=0, start_seconds=(0, 0), **options
):
    """Return the bytes of a file with a track at `rate` Hz for each signal.

    A signal is (samples,) or (channels, samples) at 16 kHz. The option `dropped_range` omits the
    packets between two times in seconds, without changing the timestamps of the others.
    """
    dropped_start, dropped_end = options.get("dropped_range", (0, 0))
    buffer = io.BytesIO()
    with av.open(buffer, "w", format_name) as container:
        signals = [np.atleast_2d(signal) for signal in signals]
        layouts = [("mono", "stereo")[len(signal) - 1] for signal in signals]
        streams = [container.add_stream(codec, rate=rate, layout=layout) for layout in layouts]
        for index, stream in enumerate(streams):
            stream.disposition = Disposition.default if index == default_index else Disposition(0)
            stream.metadata["title"] = f"Microphone {index + 1}"
        for stream, signal, layout, start in zip(
            streams, signals, layouts, start_seconds, strict=False
        ):
            samples = np.ascontiguousarray(soxr.resample(signal.T, 16000, rate).T, np.float32)
            frame = av.AudioFrame.from_ndarray(samples, "fltp", layout)
            frame.sample_rate = rate
            frame.time_base = Fraction(1, rate)
            frame.pts = round(start * rate)
            for packet in [*stream.encode(frame), *stream.encode(None)]:
                if not dropped_start <= (packet.pts or 0) * packet.time_base < dropped_end:
                    container.mux(packet)
    return buffer.getvalue()
