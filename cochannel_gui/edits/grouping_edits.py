"""Edits to a grouping. Sections whose streams change stay pending until they are searched."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Separation
from cochannel_gui.edits.items import Item
from cochannel_gui.errors import CochannelError
from cochannel_gui.pipeline.linking import replace_sections
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.tandem.streams import Stream
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.utils.arrays import Ints


def _remove_conflicts(section: Section, item: Item, lock_state: LockState) -> Section:
    """Remove the ranges and the paint that would keep `item` from following `lock_state`."""
    if not section.has_ranges_or_paint or lock_state == LockState.DISCARDED:
        return section
    ranges, paint = section.copy_range_states(), section.copy_painted_talkers()
    item_ranges = ranges[item.get_local_frames(section)]
    item_ranges[item_ranges != lock_state] = LockState.UNLOCKED
    if lock_state.is_locked:
        paint[item.find_units(section) & (paint != lock_state)] = UNASSIGNED
    return replace(section, range_states=ranges, painted_talkers=paint)


def _set_lock_state(section: Section, item: Item, lock_state: LockState) -> Section:
    section = _remove_conflicts(section, item, lock_state)
    if item.is_segment:
        overrides = {**section.segment_overrides, item.index: int(lock_state)}
        if lock_state == LockState.UNLOCKED:
            del overrides[item.index]
        return replace(section, segment_overrides=overrides)
    streams = list(section.streams)
    streams[item.index] = replace(streams[item.index], lock_state=lock_state)
    return replace(section, streams=tuple(streams))


def set_lock_states(separation: Separation, lock_states: dict[Item, LockState]) -> Separation:
    """Set the lock state of each item. Only streams can be DISCARDED."""
    changes: dict[int, Section] = {}
    for item, lock_state in lock_states.items():
        section = changes.get(item.section_index, separation.sections[item.section_index])
        changes[item.section_index] = _set_lock_state(section, item, lock_state)
    return replace_sections(separation, changes)


def move_items(separation: Separation, items: Sequence[Item]) -> Separation:
    """Lock each item to the opposite talker. An unassigned segment goes to the first talker."""
    lock_states = {
        item: LockState.SECOND_TALKER
        if item.get_talker(separation) == LockState.FIRST_TALKER
        else LockState.FIRST_TALKER
        for item in items
    }
    return set_lock_states(separation, lock_states)


def toggle_lock(separation: Separation, items: Sequence[Item]) -> Separation:
    """Unlock `items` if all are locked, or else lock each to its current talker."""
    if all(item.get_lock_state(separation).is_locked for item in items):
        return set_lock_states(separation, dict.fromkeys(items, LockState.UNLOCKED))
    lock_states = {item: LockState(item.get_talker(separation)) for item in items}
    return set_lock_states(separation, lock_states)


def filter_streams(items: Sequence[Item]) -> list[Item]:
    """Return the streams among `items`, or raise `CochannelError` if there are none."""
    if stream_items := [item for item in items if not item.is_segment]:
        return stream_items
    raise CochannelError("Select a stream first.")


def toggle_discard(separation: Separation, items: Sequence[Item]) -> Separation:
    """Restore the streams among `items` if all are discarded, or else discard them."""
    stream_items = filter_streams(items)
    are_all_discarded = all(
        item.get_lock_state(separation) == LockState.DISCARDED for item in stream_items
    )
    lock_state = LockState.UNLOCKED if are_all_discarded else LockState.DISCARDED
    return set_lock_states(separation, dict.fromkeys(stream_items, lock_state))


def split_streams(separation: Separation, items: Sequence[Item], frame: int) -> Separation:
    """Split each stream among `items` that contains `frame`, a frame of the recording."""
    frame_ranges = {item: item.get_frame_range(separation) for item in filter_streams(items)}
    split_items = [item for item, (start, stop) in frame_ranges.items() if start < frame < stop]
    if not split_items:
        raise CochannelError("Put the cursor inside the selected stream first.")
    section_index = split_items[0].section_index
    section = separation.sections[section_index]
    stream_indices = [item.index for item in split_items]
    new_section = section.with_split_streams(stream_indices, frame - section.start)
    return replace_sections(separation, {section_index: new_section})


def _swap_lock(stream: Stream) -> Stream:
    return replace(stream, lock_state=stream.lock_state.swap_talker())


def _swap_ranges_and_paint(section: Section, local_frame: int) -> Section:
    if not section.has_ranges_or_paint:
        return section
    ranges, paint = section.copy_range_states(), section.copy_painted_talkers()
    for states in (ranges[local_frame:], paint[local_frame:]):
        states ^= (states == LockState.FIRST_TALKER) | (states == LockState.SECOND_TALKER)
    return replace(section, range_states=ranges, painted_talkers=paint)


def _swap_whole_section(section: Section) -> Section:
    section = _swap_ranges_and_paint(section, 0)
    streams = section.streams
    if not section.is_unlocked.all():
        streams = tuple(map(_swap_lock, streams))
    overrides = {index: 1 - talker for index, talker in section.segment_overrides.items()}
    return replace(
        section, streams=streams, segment_overrides=overrides, is_swapped=not section.is_swapped
    )


def _swap_section_suffix(section: Section, talker_indices: Ints, local_frame: int) -> Section:
    """Lock all active streams, split them at `local_frame`, and swap the locks from there on."""
    locked_streams = tuple(
        replace(stream, lock_state=LockState(talker)) if stream.is_active else stream
        for stream, talker in zip(section.streams, talker_indices, strict=True)
    )
    section = replace(_swap_ranges_and_paint(section, local_frame), streams=locked_streams)
    section = section.with_split_streams(range(len(locked_streams)), local_frame)
    streams = tuple(
        _swap_lock(stream) if stream.start >= local_frame else stream for stream in section.streams
    )
    is_in_suffix = np.mean(section.segment_ranges, axis=0) >= local_frame
    overrides = {
        index: talker ^ int(is_in_suffix[index])
        for index, talker in section.segment_overrides.items()
    }
    return replace(section, streams=streams, segment_overrides=overrides)


def swap_talkers(separation: Separation, frame: int) -> Separation:
    """Swap the talkers from `frame` to the end of the recording.

    If `frame` is inside a section, its streams are locked, or the search would undo the swap.
    """
    sections = list(separation.sections)
    groupings = list(separation.groupings)
    for index, section in enumerate(separation.sections):
        if section.start >= frame:
            sections[index] = _swap_whole_section(section)
            talker_indices = 1 - groupings[index].talker_indices
            groupings[index] = replace(
                groupings[index], talker_indices=talker_indices, generations=()
            )
    separation = replace(separation, sections=tuple(sections), groupings=tuple(groupings))
    index = separation.get_section_index(frame)
    section = sections[index]
    if not section.start < frame < section.stop:
        return separation
    section = _swap_section_suffix(section, groupings[index].talker_indices, frame - section.start)
    return replace_sections(separation, {index: section})
