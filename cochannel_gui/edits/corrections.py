"""Reads the user's corrections back from a separation."""

from collections.abc import Hashable
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Separation
from cochannel_gui.tandem.lock_state import LockState

_corrected_sections: WeakKeyDictionary[Separation, list[Section]] = WeakKeyDictionary()


class FrameRange(NamedTuple):
    """Frames of the recording that the user gave to a talker, or marked as not speech."""

    start: int
    stop: int
    state: LockState  # DISCARDED is not speech


def list_ranges(separation: Separation, section_indices: range | None = None) -> list[FrameRange]:
    """Return the ranges in order of time, joined across sections. The default is all sections."""
    sections = separation.sections
    if section_indices is not None:
        sections = sections[section_indices.start : section_indices.stop]
    sections = tuple(s for s in sections if s.range_states is not None and not s.is_placeholder)
    if not sections:
        return []
    offset = sections[0].start
    states = np.full(sections[-1].stop - offset, LockState.UNLOCKED, np.int8)
    for section in sections:
        states[section.start - offset : section.stop - offset] = section.copy_range_states()
    edges = [0, *(np.flatnonzero(states[1:] != states[:-1]) + 1).tolist(), len(states)]
    return [
        FrameRange(offset + start, offset + stop, LockState(state))
        for (start, stop), state in zip(pairwise(edges), states[edges[:-1]].tolist(), strict=True)
        if state != LockState.UNLOCKED
    ]


def _list_corrected_sections(separation: Separation) -> list[Section]:
    """The legend asks several times in each frame, and an hour has 700 sections."""
    if (sections := _corrected_sections.get(separation)) is None:
        sections = [section for section in separation.sections if section.has_ranges_or_paint]
        _corrected_sections[separation] = sections
    return sections


def has_talker_ranges(separation: Separation) -> bool:
    """Return whether any time is given to a talker."""
    return any(
        section.range_states is not None
        and not section.is_placeholder
        and (section.range_states[section.is_speech] != LockState.UNLOCKED).any()
        for section in _list_corrected_sections(separation)
    )


def has_paint(separation: Separation) -> bool:
    """Return whether any unit is painted."""
    return any(s.painted_talkers is not None for s in _list_corrected_sections(separation))


def _get_corrections(section: Section) -> Hashable:
    return (
        tuple((stream.start, stream.stop, stream.lock_state) for stream in section.streams),
        frozenset(section.segment_overrides.items()),
        section.is_swapped,
        *(a is not None and a.tobytes() for a in (section.range_states, section.painted_talkers)),
    )


def has_same_corrections(old: Separation, new: Separation) -> bool:
    """Return whether `new`, an edit of `old`, has its splits, locks, swaps, ranges and paint."""
    return all(
        old_section is new_section or _get_corrections(old_section) == _get_corrections(new_section)
        for old_section, new_section in zip(old.sections, new.sections, strict=True)
    )
