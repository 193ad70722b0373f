"""Converts the times in FFmpeg's streams and packets to seconds."""

import av
from av.container import InputContainer


def get_stated_seconds(stream: av.AudioStream) -> float:
    """Return the duration that the stream or else its container states, or 0 if neither does."""
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return float((stream.container.duration or 0) / av.time_base)  # type: ignore[attr-defined]


def get_end_seconds(packet: av.Packet[av.stream.Stream]) -> float:
    """Return the presentation time at which `packet` ends."""
    return float(((packet.pts or 0) + (packet.duration or 0)) * (packet.time_base or 0))


def get_start_delay_seconds(container: InputContainer, stream: av.AudioStream) -> float:
    """Return how long after the file's first track, such as its video, `stream` starts."""
    if stream.start_time is None or container.start_time is None:
        return 0.0
    start_seconds = float(stream.start_time * (stream.time_base or 0))
    return max(start_seconds - container.start_time / av.time_base, 0.0)
