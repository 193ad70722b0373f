"""Finds the intervals that a transcription visits, and the tiers that hold their text."""

import numpy as np

from cochannel_gui.core.annotations import Tier
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.turns import Turn, Turns
from cochannel_gui.edits.annotation_edits import find_unused_name, is_turn_tier
from cochannel_gui.utils.arrays import Floats

_MIN_REMAINDER_SECONDS = 0.5  # a shorter part of a turn beside a label is only a loose boundary


def create_talker_tier(separation: Separation, talker_index: int) -> Tier:
    """Return an empty interval tier that is named after the talker and tied to them."""
    name = find_unused_name(separation.tiers, f"{separation.talker_names[talker_index]} text")
    return Tier(name, talker_index=talker_index)


def choose_transcript_tier(separation: Separation, talker_index: int) -> Tier:
    """Return the first interval tier of text that is tied to the talker, or else a new one."""
    tied_tiers = (tier for tier in separation.tiers if tier.talker_index == talker_index)
    return next(
        (tier for tier in tied_tiers if not (tier.is_point_tier or is_turn_tier(tier))),
        create_talker_tier(separation, talker_index),
    )


def _find_unlabeled_times(turn_times: Floats, label_times: Floats) -> Floats:
    """Return (n, 2): the turns that have no label, and the long unlabeled parts of the others."""
    gaps = np.concatenate([[-np.inf], label_times.ravel(), [np.inf]]).reshape(-1, 2)
    parts = Turns((turn_times, gaps[gaps[:, 0] < gaps[:, 1]])).overlap_times
    is_whole_turn = np.isin(parts[:, 0], turn_times[:, 0]) & np.isin(parts[:, 1], turn_times[:, 1])
    return np.asarray(parts[is_whole_turn | (np.diff(parts)[:, 0] >= _MIN_REMAINDER_SECONDS)])


class TranscriptEntries:
    """Each label of the talkers' tiers and each unlabeled turn, in order of start and talker.

    Labels take precedence, so each text is visited once, however the turns have changed.
    """

    def __init__(self, separation: Separation, turns: Turns) -> None:
        tables = []
        for talker_index, turn_times in enumerate(turns.talker_times):
            label_times = choose_transcript_tier(separation, talker_index).times
            times = np.concatenate([label_times, _find_unlabeled_times(turn_times, label_times)])
            tables.append(np.column_stack([times, np.full(len(times), talker_index)]))
        rows = np.concatenate(tables)
        rows = rows[rows[:, 0] < separation.recording.duration_seconds]
        self._starts, self._ends, self._talkers = rows[np.argsort(rows[:, 0], stable=True)].T

    def _get_entry(self, index: np.intp) -> Turn:
        return Turn(float(self._starts[index]), float(self._ends[index]), int(self._talkers[index]))

    def find_entry(self, start: float, end: float) -> Turn | None:
        """Return the entry that best matches a time range, or else that at or after `start`."""
        starts, ends = self._starts, self._ends
        intersections = np.minimum(ends, end) - np.maximum(starts, start)
        if (intersections > 0).any():
            unions = np.maximum(ends, end) - np.minimum(starts, start)
            return self._get_entry(np.argmax(intersections / unions))
        indices = np.flatnonzero(ends > start)
        # In an overlap, the entry that started last is the one that the cursor was moved to.
        indices = np.concatenate([indices[starts[indices] <= start][-1:], indices])
        return self._get_entry(indices[0]) if len(indices) else None

    def find_adjacent_entry(self, entry: Turn, direction: int) -> Turn | None:
        """Return the entry before (`direction` -1) or after (1) `entry`, which may be outdated."""
        offsets = np.where(
            self._starts == entry.start,
            self._talkers - entry.talker_index,
            self._starts - entry.start,
        )
        indices = np.flatnonzero(direction * offsets > 0)[::direction]
        return self._get_entry(indices[0]) if len(indices) else None
