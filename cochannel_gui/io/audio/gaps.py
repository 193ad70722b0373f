"""Finds the intervals that are missing from decoded audio, and fills them with silence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cochannel_gui.utils.arrays import Floats, Ints

_MIN_GAP_SECONDS = 0.008  # above the 1 ms rounding of Matroska, below one 10 ms Opus packet
_JITTER_WINDOW_FRAMES = 8
_MAX_LISTED_GAPS = 3
_MAX_DECODED_PEAK = 2  # relative to full scale


class Gap(NamedTuple):
    """An interval that is missing from decoded audio."""

    position_seconds: float  # of decoded audio that precede it
    duration_seconds: float


def find_timestamp_gaps(timestamps: Floats, durations: Floats) -> list[Gap]:
    """Find gaps between frames from their `timestamps` (NaN if unknown) and `durations`.

    Both are (frames,), in seconds. A gap is a persistent step in the offset between the timestamps
    and the decoded audio. Jitter, clock drift and single corrupt timestamps are not gaps.
    """
    is_known = ~np.isnan(timestamps)
    positions = (np.cumsum(durations) - durations)[is_known]
    offsets = timestamps[is_known] - positions
    gaps = []
    for index in (np.flatnonzero(np.diff(offsets) > _MIN_GAP_SECONDS) + 1).tolist():
        offsets_before = offsets[max(index - _JITTER_WINDOW_FRAMES, 0) : index]
        offsets_after = offsets[index : index + _JITTER_WINDOW_FRAMES]
        duration = float(offsets_after.min() - offsets_before.max())
        if duration > _MIN_GAP_SECONDS and len(offsets_after) > 1:
            gaps.append(Gap(float(positions[index]), duration))
    return gaps


def estimate_byte_gaps(
    skipped_sizes: Ints, packet_sizes: Ints, durations: Floats, stated_seconds: float | None
) -> list[Gap]:
    """Estimate gaps in a stream without timestamps, from the undecodable bytes before each packet.

    The arrays are (packets,), with sizes in bytes and durations in seconds. The estimate is exact
    at a constant bit rate. `stated_seconds`, from the header, corrects it at a variable one.
    """
    frame_seconds = float(np.median(durations))
    frame_counts = np.round(skipped_sizes / packet_sizes.mean())
    if stated_seconds and frame_counts.any():
        missing_frame_count = (stated_seconds - durations.sum()) / frame_seconds
        if 0.25 < missing_frame_count / frame_counts.sum() < 4:
            frame_counts = np.round(frame_counts * missing_frame_count / frame_counts.sum())
    positions = np.cumsum(durations) - durations
    return [
        Gap(float(positions[index]), float(frame_counts[index] * frame_seconds))
        for index in np.flatnonzero(frame_counts)
    ]


def mute_overloads(samples: Floats, sample_rate: int) -> None:
    """Zero in place the 25 ms blocks far above full scale, as a corrupt packet may decode."""
    block_size = sample_rate // 40
    starts = np.arange(0, len(samples), block_size)
    peaks = np.maximum(np.maximum.reduceat(samples, starts), -np.minimum.reduceat(samples, starts))
    for start in starts[peaks > _MAX_DECODED_PEAK]:
        samples[max(start - block_size, 0) : start + 2 * block_size] = 0


def insert_silence(samples: Floats, sample_rate: int, gaps: Sequence[Gap]) -> Floats:
    """Return `samples` with zeros in each of `gaps`, which are in order of position."""
    if not gaps:
        return samples
    shift_seconds = np.cumsum([0, *(gap.duration_seconds for gap in gaps)])
    shifts = np.round(shift_seconds * sample_rate).astype(int)
    chunks = np.split(samples, [round(gap.position_seconds * sample_rate) for gap in gaps])
    padded, start = np.zeros(len(samples) + shifts[-1], np.float32), 0
    for chunk, shift in zip(chunks, shifts, strict=True):
        padded[start + shift : start + shift + len(chunk)] = chunk
        start += len(chunk)
    return padded


def format_gaps(gaps: Sequence[Gap]) -> str:
    """List the first gaps, in seconds on the timeline that `insert_silence` restores."""
    ranges, shift = [], 0.0
    for position, duration in gaps[:_MAX_LISTED_GAPS]:
        ranges.append(f"{position + shift:.2f}–{position + shift + duration:.2f} s")
        shift += duration
    remaining_count = len(gaps) - len(ranges)
    return ", ".join(ranges) + (f" and {remaining_count} more" if remaining_count else "")
