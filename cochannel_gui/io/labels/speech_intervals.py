"""The intervals in which each talker is voiced, for the annotation formats."""

from collections.abc import Iterable

from cochannel_gui.core.annotations import Annotation
from cochannel_gui.core.separation import Separation
from cochannel_gui.io.stream_table import list_streams


def merge_intervals(intervals: Iterable[Annotation], max_gap_seconds: float) -> list[Annotation]:
    """Merge those of `intervals`, sorted by start, that are at most `max_gap_seconds` apart."""
    merged: list[Annotation] = []
    for interval in intervals:
        if merged and interval.start <= merged[-1].end + max_gap_seconds:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, interval.end))
        else:
            merged.append(interval)
    return merged


def find_speech_intervals(separation: Separation, talker_index: int) -> list[Annotation]:
    """Return a talker's voiced intervals, merging streams that touch or overlap."""
    intervals = (
        Annotation(stream["start"], stream["end"], separation.talker_names[talker_index])
        for stream in list_streams(separation)
        if stream["talker"] == talker_index + 1 and stream["start"] < stream["end"]
    )
    return merge_intervals(intervals, max_gap_seconds=1e-6)
