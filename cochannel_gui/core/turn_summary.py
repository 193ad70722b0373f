"""Talking time, overlap, and the timing of changes of turn."""

from typing import NamedTuple

import numpy as np

from cochannel_gui.core.turns import Turns
from cochannel_gui.utils.arrays import Floats


class TalkerSummary(NamedTuple):
    """One talker's turns, including their pauses that are too short to end one."""

    seconds: float
    share: float  # of the sum of both talkers' `seconds`, or 0 if that is 0
    turn_count: int


class TurnSummary(NamedTuple):
    """The counts of changes with a gap and with an overlap omit those that have neither."""

    talkers: tuple[TalkerSummary, ...]
    overlap_seconds: float
    overlap_count: int  # including the turns that lie wholly inside one of the other talker
    change_count: int
    gap_change_count: int
    overlap_change_count: int
    median_gap_seconds: float | None  # negative for an overlap; None without a change


def compute_floor_transfer_offsets(turns: Turns) -> Floats:
    """Return the gap in seconds at each change of turn, or its overlap as a negative.

    As in Heldner and Edlund (2010), a turn that lies wholly inside one of the other talker is not
    a change, and a silence between two turns of one talker is not a gap.
    """
    offsets, previous = [], None
    for turn in sorted(turns.sequence, key=lambda turn: (turn.start, -turn.end)):
        if previous and turn.end <= previous.end:
            continue
        if previous and turn.talker_index != previous.talker_index:
            offsets.append(turn.start - previous.end)
        previous = turn
    return np.array(offsets, float)


def summarize_turns(turns: Turns) -> TurnSummary:
    """Return the totals of `turns`."""
    durations = [float(np.diff(times).sum()) for times in turns.talker_times]
    offsets = compute_floor_transfer_offsets(turns)
    return TurnSummary(
        talkers=tuple(
            TalkerSummary(seconds, seconds / (sum(durations) or 1), len(times))
            for seconds, times in zip(durations, turns.talker_times, strict=True)
        ),
        overlap_seconds=float(np.diff(turns.overlap_times).sum()),
        overlap_count=len(turns.overlap_times),
        change_count=len(offsets),
        gap_change_count=int((offsets > 0).sum()),
        overlap_change_count=int((offsets < 0).sum()),
        median_gap_seconds=float(np.median(offsets)) if len(offsets) else None,
    )
