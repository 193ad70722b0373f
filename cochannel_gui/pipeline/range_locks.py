"""Locks the streams inside the user's ranges, through which a range informs the grouping."""

from dataclasses import replace

import numpy as np

from cochannel_gui.core.section import Section
from cochannel_gui.tandem.lock_state import LockState


def lock_streams_to_ranges(section: Section) -> Section:
    """Split the streams at the edges of ranges, and give each active one its range's state."""
    if (states := section.range_states) is None:
        return section
    for frame in (np.flatnonzero(np.diff(states)) + 1).tolist():
        if any(stream.start < frame < stream.stop for stream in section.streams):
            section = section.with_split_streams(range(len(section.streams)), frame)
    streams = tuple(
        replace(stream, lock_state=LockState(states[stream.start]))
        if stream.is_active and states[stream.start] != LockState.UNLOCKED
        else stream
        for stream in section.streams
    )
    return replace(section, streams=streams)
