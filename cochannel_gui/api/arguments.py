"""Validates the arguments of the Python interface. Each error names a parameter and its value."""

import math
import os
from collections.abc import Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.mixdown import array_to_recording
from cochannel_gui.core.recording import Recording
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.home_directory import expand_home_directory
from cochannel_gui.io.project.reader import PROJECT_SUFFIX
from cochannel_gui.settings import parse_number
from cochannel_gui.utils.arrays import Floats, Ints

_MAX_FEATURE_MAGNITUDE = 1e100  # so that sums of squares stay finite


def reject_unknown_keywords(keywords: Mapping[str, Any], expected_names: Sequence[str]) -> None:
    """Raise `CochannelError` if one of `keywords` is not in `expected_names`."""
    if unknown_names := keywords.keys() - set(expected_names):
        raise CochannelError(
            f"Unknown keyword {min(unknown_names)!r}; expected {', '.join(expected_names)}"
        )


def parse_path(name: str, value: Any) -> Path:
    """Return `value` as a path, or raise an error about `name`."""
    if not isinstance(value, str | os.PathLike) or "\0" in (text := os.fsdecode(value)):
        raise CochannelError(f"{name} must be a path, as str or PathLike, got {value!r:.60}")
    return expand_home_directory(text)


def _is_positive_integer(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) > 0


def parse_recording(samples: Any, rate: Any, channel: Any, track: Any) -> Recording:
    """Convert the audio arguments of `separate` to a recording. `samples` may be a path."""
    if not isinstance(samples, str | os.PathLike):
        if track is not None:
            raise CochannelError(f"track must be None unless samples is a path, got {track!r:.60}")
        if rate is None:
            raise CochannelError(
                "rate must be the sample rate in Hz unless samples is one path, "
                f"got None and samples of type {type(samples).__name__}"
            )
        return array_to_recording(samples, rate, channel)
    path = parse_path("samples", samples)
    if rate is not None:
        raise CochannelError(
            "samples must be an array of real numbers if rate is given, "
            f"got the path {str(path)!r} and rate {rate!r:.60}"
        )
    if path.suffix.lower() == PROJECT_SUFFIX:
        raise CochannelError(f"samples must be audio, got the project {path}; use load_project")
    if channel is not None and not _is_positive_integer(channel):
        raise CochannelError(f"channel must be None or an integer from 1, got {channel!r:.60}")
    if _is_positive_integer(track):
        track = int(track)
    elif track is not None and not (isinstance(track, str) and track == "all"):
        raise CochannelError(f"track must be None, 'all' or an integer from 1, got {track!r:.60}")
    return read_recording(path, None if channel is None else int(channel), track=track)


def parse_frame_range(recording: Recording, start: Any, end: Any) -> tuple[int, int]:
    """Return the start and stop of at least one frame, from `start` and `end` in seconds.

    An `end` that is None, or at or after the end of `recording`, includes its last frame.
    """
    duration = recording.duration_seconds
    start = parse_number("start", start, 0.0, duration)
    end = math.inf if end is None else parse_number("end", end, 0.0, math.inf)
    if end <= start:
        raise CochannelError(f"end must be greater than start, {start}, got {end}")
    start_frame = round(start * FRAME_RATE)
    stop_frame = recording.frame_count if end >= duration else round(end * FRAME_RATE)
    return start_frame, max(stop_frame, start_frame + 1)


def _parse_real_array(name: str, value: Any) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except (ValueError, TypeError, RuntimeError) as error:
        raise CochannelError(f"{name} must be an array of real numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise CochannelError(f"{name} must be an array of real numbers, got {value!r:.60}")
    return array


def parse_grouping(grouping: Any, stream_count: int) -> Ints:
    """Convert the talkers 1 and 2 in `grouping` (..., streams) to talker indices."""
    talkers = _parse_real_array("grouping", grouping)
    if talkers.shape[-1:] != (stream_count,):
        raise CochannelError(
            f"grouping must have a talker for each of the {stream_count} streams on its last axis, "
            f"got shape {talkers.shape}"
        )
    if not (is_valid := np.isin(talkers, (1, 2))).all():
        raise CochannelError(f"grouping must hold talkers 1 or 2, got {talkers[~is_valid][0]}")
    return np.asarray(talkers == 2, np.int8)


def _parse_stream_features(name: str, value: Any, frame_count: int) -> Floats:
    array = _parse_real_array(name, value)
    rows = np.atleast_2d(array)
    if rows.ndim > 2 or len(rows) not in (1, frame_count) or not rows.size:
        raise CochannelError(
            f"{name} must have shape (dimensions,) or, for its {frame_count} frames, "
            f"({frame_count}, dimensions), got shape {array.shape}"
        )
    for extreme in map(float, (rows.min(), rows.max())):
        if not abs(extreme) < _MAX_FEATURE_MAGNITUDE:
            raise CochannelError(
                f"{name} must be finite with magnitude below {_MAX_FEATURE_MAGNITUDE:g}, "
                f"got {extreme}"
            )
    return rows


def parse_features(features: Any, frame_counts: Sequence[int]) -> list[Floats]:
    """Return (frames, dimensions) or (1, dimensions) for the streams that have `frame_counts`."""
    try:
        is_ordered = not isinstance(features, Mapping | set | frozenset | bytes)
        entries = list(features) if is_ordered else None
    except TypeError:
        entries = None
    if entries is None:
        raise CochannelError(
            "features must be 'learned', 'gfcc' or a sequence with an entry for each stream, "
            f"got {features!r:.60}"
        )
    if len(entries) != len(frame_counts):
        raise CochannelError(
            f"features must have an entry for each of the {len(frame_counts)} streams, "
            f"got {len(entries)}"
        )
    arrays = [
        _parse_stream_features(f"features[{index}]", entry, frame_count)
        for index, (entry, frame_count) in enumerate(zip(entries, frame_counts, strict=True))
    ]
    for index, rows in enumerate(arrays):
        if rows.shape[1] != arrays[0].shape[1]:
            raise CochannelError(
                f"features[{index}] must have {arrays[0].shape[1]} dimensions like features[0], "
                f"got {rows.shape[1]}; one value for each frame needs shape (frames, 1)"
            )
    return arrays
