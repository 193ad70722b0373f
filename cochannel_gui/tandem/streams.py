"""Simultaneous streams: a pitch contour in one slot, with the units that it dominates."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from cochannel_gui.tandem.contours import Contour, rasterize_contours
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.tandem.slots import MAX_MASK_VALUE
from cochannel_gui.utils.arrays import Floats, Ints, freeze_arrays, normalize_rows

SPLIT_SIMILARITY_THRESHOLD = 0.8  # cosine of the mean embeddings before and after a split
_STREAM_IDS = itertools.count()


@dataclass(frozen=True, eq=False)
class Stream(Contour):
    """A contour with its embeddings, its slot and its lock state."""

    embeddings: Floats  # (frames, dimensions)
    slot: int = 0  # the index of the section's slot that holds its waveform
    lock_state: LockState = LockState.UNLOCKED
    # Identifies the stream across edits, which change its index. It is not saved.
    stream_id: int = field(default_factory=_STREAM_IDS.__next__)

    def __post_init__(self) -> None:
        freeze_arrays(self.pitch, self.embeddings)

    @property
    def is_active(self) -> bool:
        """Whether the user has not discarded it."""
        return self.lock_state != LockState.DISCARDED

    def split_at(self, frame: int) -> tuple[Stream, Stream]:
        """Return the parts before and from `frame`. The first keeps `stream_id`."""
        offset = frame - self.start
        return (
            replace(self, pitch=self.pitch[:offset], embeddings=self.embeddings[:offset]),
            Stream(
                frame, self.pitch[offset:], self.embeddings[offset:], self.slot, self.lock_state
            ),
        )


def split_at_talker_changes(stream: Stream) -> list[Stream]:
    """Split `stream` recursively where its embeddings change, since a contour may join two talkers.

    A part is final if the cosine at every possible split exceeds SPLIT_SIMILARITY_THRESHOLD.
    """
    cumulative_sums = np.cumsum(stream.embeddings, axis=0, dtype=np.float32)
    is_boundary = (stream.embeddings[1:] != stream.embeddings[:-1]).any(axis=1)
    offsets = np.flatnonzero(is_boundary) + 1
    prefix_sums = cumulative_sums[offsets - 1]
    suffix_sums = cumulative_sums[-1] - prefix_sums
    similarity = (normalize_rows(prefix_sums) * normalize_rows(suffix_sums)).sum(axis=1)
    if similarity.min(initial=1) > SPLIT_SIMILARITY_THRESHOLD:
        return [stream]
    split_scores = (1 - similarity) * offsets * (len(cumulative_sums) - offsets)
    halves = stream.split_at(stream.start + int(offsets[split_scores.argmax()]))
    return [part for half in halves for part in split_at_talker_changes(half)]


def _sort_by_priority(streams: Sequence[Stream]) -> list[int]:
    """Return the active streams' indices: unlocked before locked, then short before long."""
    active_indices = [index for index, stream in enumerate(streams) if stream.is_active]
    return sorted(
        active_indices,
        key=lambda i: (streams[i].lock_state != LockState.UNLOCKED, len(streams[i].pitch)),
    )


def build_pitch_tracks(streams: Sequence[Stream], track_indices: Ints, frame_count: int) -> Floats:
    """Return pitch tracks (2, frames) of the active streams, given each stream's track index.

    Where streams of one track overlap, a locked one has priority, and then the longer one.
    """
    order = _sort_by_priority(streams)
    ordered_streams = [streams[index] for index in order]
    return rasterize_contours(ordered_streams, track_indices[order], frame_count)


def assign_slots(streams: Sequence[Stream], slot_indices: Ints, frame_count: int) -> list[Stream]:
    """Return `streams` with their slots set to `slot_indices`.

    An active stream gets the other slot if streams of higher priority overlap more than half of it.
    """
    tracks = build_pitch_tracks(streams, slot_indices, frame_count)
    assigned_streams = []
    for stream, slot in zip(streams, slot_indices.tolist(), strict=True):
        is_displaced = np.mean(tracks[slot, stream.frame_slice] != stream.pitch) > 0.5
        assigned_streams.append(replace(stream, slot=slot ^ int(is_displaced and stream.is_active)))
    return assigned_streams


def find_slot_streams(streams: Sequence[Stream], frame_count: int) -> Ints:
    """Return int16 (2, frames): the 1-based index of the active stream in each slot, or 0."""
    stream_numbers = np.zeros((2, frame_count), np.int16)
    for index in _sort_by_priority(streams):
        stream_numbers[streams[index].slot, streams[index].frame_slice] = index + 1
    return stream_numbers


def assign_units_to_streams(streams: Sequence[Stream], mask: Ints) -> Ints:
    """Return int16 (frames, channels): the 1-based index of the stream in the dominant slot, or 0.

    `mask` is a `Slots.mask`.
    """
    first_slot_streams, second_slot_streams = find_slot_streams(streams, len(mask))[:, :, None]
    return np.where(mask > MAX_MASK_VALUE // 2, first_slot_streams, second_slot_streams)
