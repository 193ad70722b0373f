"""Converts imported tiers of who speaks when to range assignments."""

from collections.abc import Iterable, Sequence

import numpy as np

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.annotations import Tier, list_annotations
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.turns import Turns
from cochannel_gui.edits.range_edits import RangeAssignment
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.utils.arrays import Bools, find_true_runs

type TierChoice = Sequence[int | None]  # for each talker, the index of their tier, if any


def _rasterize_times(separation: Separation, intervals: Iterable[tuple[float, ...]]) -> Bools:
    """Return (frames,): true in the `intervals`, each a start and an end in seconds."""
    is_covered = np.zeros(separation.recording.frame_count, bool)
    for start, end in intervals:
        frames = RangeAssignment(start, end, LockState.UNLOCKED).get_frames(separation)
        is_covered[slice(*frames)] = True
    return is_covered


def _rasterize_tiers(separation: Separation, tiers: Iterable[Tier]) -> Bools:
    return _rasterize_times(separation, (entry[:2] for entry in list_annotations(tiers)))


def list_speaker_tiers(separation: Separation, tiers: Iterable[Tier]) -> list[Tier]:
    """Return the `tiers` that cover a frame of the recording."""
    return [tier for tier in tiers if _rasterize_tiers(separation, [tier]).any()]


def match_tiers(separation: Separation, tiers: Sequence[Tier], turns: Turns) -> TierChoice:
    """Choose distinct tiers with the highest total intersection over union with `turns`.

    `tiers` is a non-empty result of `list_speaker_tiers`.
    """
    from scipy.optimize import linear_sum_assignment  # this import would delay the first paint

    is_speaking = np.stack([_rasterize_times(separation, times) for times in turns.talker_times])
    scores = [
        (is_speaking & is_covered).sum(axis=1) / (is_speaking | is_covered).sum(axis=1)
        for is_covered in (_rasterize_tiers(separation, [tier]) for tier in tiers)
    ]
    tier_indices, talker_indices = linear_sum_assignment(scores, maximize=True)
    matches = dict(zip(talker_indices.tolist(), tier_indices.tolist(), strict=True))
    return [matches.get(talker_index) for talker_index in (0, 1)]


def build_range_assignments(
    separation: Separation, tiers: Sequence[Tier], choice: TierChoice, marks_non_speech: bool
) -> list[RangeAssignment]:
    """Give each talker the time that their tier covers and the other talker's does not.

    With `marks_non_speech`, the time that none of `tiers` covers is not speech.
    """
    first, second = (
        _rasterize_tiers(separation, [] if index is None else [tiers[index]]) for index in choice
    )
    masks = {LockState.FIRST_TALKER: first & ~second, LockState.SECOND_TALKER: second & ~first}
    if marks_non_speech:
        masks[LockState.DISCARDED] = ~_rasterize_tiers(separation, tiers)
    return sorted(
        RangeAssignment(start / FRAME_RATE, stop / FRAME_RATE, state)
        for state, mask in masks.items()
        for start, stop in find_true_runs(mask)
    )
