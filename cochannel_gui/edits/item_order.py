"""Orders streams and segments in time. It reads only the sections that it reaches."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.separation import Separation
from cochannel_gui.edits.items import Item


class TimedItem(NamedTuple):
    """An item with its time in seconds. At equal starts, streams sort before segments."""

    start: float
    is_segment: bool
    item: Item
    end: float


def get_timed_item(separation: Separation, item: Item) -> TimedItem:
    """Return `item` with its time."""
    start, stop = item.get_frame_range(separation)
    return TimedItem(start / FRAME_RATE, item.is_segment, item, stop / FRAME_RATE)


def iter_timed_items(
    separation: Separation, section_indices: range, includes_segments: bool
) -> Iterator[TimedItem]:
    """Yield the items in order of time, which is reversed if `section_indices` descend."""
    for section_index in section_indices:
        section = separation.sections[section_index]
        items = [Item(section_index, index) for index in range(len(section.streams))]
        if includes_segments:
            segment_indices = np.flatnonzero(section.segment_energy).tolist()
            items += [Item(section_index, index, is_segment=True) for index in segment_indices]
        timed_items = (get_timed_item(separation, item) for item in items)
        yield from sorted(timed_items, reverse=section_indices.step < 0)


def find_adjacent_item(
    separation: Separation, origin: Item | float, direction: int, includes_segments: bool
) -> Item | None:
    """Return the item after (`direction` 1) or before (-1) `origin`, an item or a time in seconds.

    An item that starts at that time is after it. If there is none, return the last or first item.
    """
    key = get_timed_item(separation, origin) if isinstance(origin, Item) else (origin,)
    indices = range(len(separation.sections))
    # One frame of margin covers the rounding of a time at the boundary of two sections.
    first_index = separation.get_section_index(key[0] * FRAME_RATE - direction)
    for entry in iter_timed_items(separation, indices[first_index::direction], includes_segments):
        if entry > key if direction > 0 else entry < key:
            return entry.item
    entries = iter_timed_items(separation, indices[::-direction], includes_segments)
    return next((entry.item for entry in entries), None)
