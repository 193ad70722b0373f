"""Who speaks when: each talker's turns, and the times in which both speak."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cochannel_gui.utils.arrays import Floats, cached_array, freeze_arrays


class Turn(NamedTuple):
    """One talker's speech between two of their pauses. Times are in seconds."""

    start: float
    end: float
    talker_index: int


@dataclass(frozen=True, eq=False)
class Turns:
    """The turns of a recording."""

    # For each talker (turns, 2): the sorted, disjoint starts and ends in seconds.
    talker_times: tuple[Floats, Floats] = (np.zeros((0, 2)), np.zeros((0, 2)))

    def __post_init__(self) -> None:
        freeze_arrays(*self.talker_times)

    @cached_property
    def sequence(self) -> tuple[Turn, ...]:
        """Both talkers' turns, in order of time."""
        return tuple(
            sorted(
                Turn(start, end, talker_index)
                for talker_index, times in enumerate(self.talker_times)
                for start, end in times.tolist()
            )
        )

    @cached_array
    def overlap_times(self) -> Floats:
        """(overlaps, 2): the start and end in seconds of each time that is in a turn of both."""
        starts, ends = np.sort(np.concatenate(self.talker_times), axis=0).T
        # With two talkers, both speak exactly where a turn starts before the previous end.
        return np.column_stack([starts[1:], ends[:-1]])[starts[1:] < ends[:-1]]
