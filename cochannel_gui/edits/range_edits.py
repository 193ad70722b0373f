"""Edits that give a time, or a region of the cochleagram, to one talker."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cochannel_gui.auditory.cochleagram import ENERGY_BY_LEVEL
from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Separation
from cochannel_gui.pipeline.linking import replace_sections
from cochannel_gui.pipeline.range_locks import lock_streams_to_ranges
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.utils.arrays import Bools, slice_with_padding, sum_by_id
from cochannel_gui.utils.cancellation import CancelCheck, never_cancel

_MIN_LOCKING_PAINT_FRACTION = 0.5  # of a stream's energy


class RangeAssignment(NamedTuple):
    """A time in seconds with its state: a talker, DISCARDED for not speech, or UNLOCKED."""

    start: float
    end: float
    state: LockState

    def get_frames(self, separation: Separation) -> tuple[int, int]:
        """Return the start and stop frame. The recording's end includes its last frame."""
        recording = separation.recording
        start, end = np.clip([self.start, self.end], 0, recording.duration_seconds).tolist()
        reaches_end = start < end == recording.duration_seconds
        stop = recording.frame_count if reaches_end else round(end * FRAME_RATE)
        return round(start * FRAME_RATE), stop


def _assign_frames(section: Section, start: int, stop: int, state: LockState) -> Section:
    """Set the local frames [`start`, `stop`) to `state`, replacing the earlier edits there."""
    for frame in (start, stop):
        indices = [
            index
            for index, stream in enumerate(section.streams)
            if stream.start < frame < stream.stop and stream.lock_state != state
        ]
        section = section.with_split_streams(indices, frame) if indices else section
    # A stream that the user discarded individually, such as hum, is not given to the talker.
    streams = tuple(
        replace(stream, lock_state=LockState.UNLOCKED)
        if start <= stream.start < stop
        and (state == LockState.UNLOCKED or not section.is_speech[stream.start])
        else stream
        for stream in section.streams
    )
    overrides = {
        index: talker
        for index, talker in section.segment_overrides.items()
        if section.segment_ranges[0, index] < start or section.segment_ranges[1, index] > stop
    }
    states = section.copy_range_states()
    states[start:stop] = state
    if (paint := section.painted_talkers) is not None:
        paint = paint.copy()
        paint[start:stop] = UNASSIGNED
    section = replace(
        section,
        streams=streams,
        segment_overrides=overrides,
        range_states=states,
        painted_talkers=paint,
    )
    return lock_streams_to_ranges(section)


def assign_ranges(
    separation: Separation,
    assignments: Iterable[RangeAssignment],
    check_cancelled: CancelCheck = never_cancel,
) -> Separation:
    """Apply `assignments` in order. Return `separation` itself if none covers a frame.

    In a talker's range the other talker is silent, and in one that is not speech both are. The
    streams inside are locked or discarded. UNLOCKED removes all locks, ranges and paint.
    """
    changes: dict[int, Section] = {}
    for assignment in assignments:
        start, stop = assignment.get_frames(separation)
        for index in separation.get_section_indices(start, stop):
            check_cancelled()
            section = changes.get(index, separation.sections[index])
            local_start, local_stop = max(start - section.start, 0), stop - section.start
            changes[index] = _assign_frames(section, local_start, local_stop, assignment.state)
    return replace_sections(separation, changes) if changes else separation


def _paint_section(section: Section, mask: Bools, talker_index: int) -> Section:
    stream_energy = section.stream_energy  # cached, unlike that of a copy
    paint = section.copy_painted_talkers()
    paint[mask] = talker_index
    section = replace(section, painted_talkers=paint)
    if talker_index == UNASSIGNED:
        return section
    stream_count = len(section.streams)
    is_painted = paint == talker_index
    unit_energy = ENERGY_BY_LEVEL.take(section.levels[is_painted])
    energy = sum_by_id(section.stream_units[is_painted], unit_energy, stream_count)
    is_covered = energy > _MIN_LOCKING_PAINT_FRACTION * stream_energy
    is_covered &= section.is_active & (section.lock_states != talker_index)
    if not is_covered.any():
        return section
    streams = tuple(
        replace(stream, lock_state=LockState(talker_index)) if is_locked else stream
        for stream, is_locked in zip(section.streams, is_covered, strict=True)
    )
    return replace(section, streams=streams)


def paint_units(
    separation: Separation,
    start: int,
    mask: Bools,
    talker_index: int,
    check_cancelled: CancelCheck = never_cancel,
) -> Separation:
    """Give the units of `mask` (frames from `start`, channels) to a talker. UNASSIGNED erases.

    A stream that is then mostly painted is locked to that talker. Time that is not speech takes no
    paint. Return `separation` itself if no unit changes.
    """
    changes = {}
    for index in separation.get_section_indices(start, start + len(mask)):
        check_cancelled()
        section = separation.sections[index]
        local_mask = slice_with_padding(mask, section.start - start, section.stop - start)
        local_mask &= section.is_speech[:, None] & (section.copy_painted_talkers() != talker_index)
        if local_mask.any():
            changes[index] = _paint_section(section, local_mask, talker_index)
    return replace_sections(separation, changes) if changes else separation
