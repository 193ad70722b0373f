"""Finds each talker's turns in their separated speech."""

from collections.abc import Hashable

import numpy as np

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.section_state import get_section_state
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.turns import Turns
from cochannel_gui.pipeline.speech_activity import SpeechActivity, compute_speech_activity
from cochannel_gui.utils.arrays import Bools, Floats, Ints, find_run_edges
from cochannel_gui.utils.cancellation import CancelCheck, never_cancel

type ActivityCache = dict[int, tuple[Hashable, SpeechActivity]]  # by section index

_MAX_CLOSURE_FRAMES = 15  # of silence within a word
_MIN_EVIDENCE = 8.0  # of an utterance, which is otherwise a trace of the other talker
_MAX_INTERRUPTION_FRAMES = 40  # of the other talker's speech, in a pause within a turn


def _runs_to_flags(runs: Ints, frame_count: int) -> Bools:
    lengths = np.diff(runs.ravel(), prepend=0, append=frame_count)
    return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)


def _sum_in_runs(values: Floats | Bools, runs: Ints) -> Floats:
    totals = np.cumulative_sum(values, dtype=float, include_initial=True)
    return np.asarray(totals[runs[:, 1]] - totals[runs[:, 0]])


def _get_gaps(runs: Ints) -> Ints:
    return runs.ravel()[1:-1].reshape(-1, 2)


def _join_runs(runs: Ints, is_joined: Bools, is_excluded: Bools) -> Ints:
    """Close each gap for which `is_joined` (runs - 1,) is true, unless a frame `is_excluded`."""
    edges, gaps = runs.ravel(), _get_gaps(runs)
    open_gaps = gaps[~is_joined | (_sum_in_runs(is_excluded, gaps) > 0)]
    return np.concatenate([edges[:1], open_gaps.ravel(), edges[-1:]]).reshape(-1, 2)


def _find_utterances(activity: SpeechActivity, talker: int) -> Ints:
    """Return (utterances, 2): the frames of the talker's speech without a pause."""
    runs = find_run_edges(activity.is_audible[talker])
    is_closure = np.diff(_get_gaps(runs))[:, 0] <= _MAX_CLOSURE_FRAMES
    runs = _join_runs(runs, is_closure, activity.is_excluded[talker])
    return runs[_sum_in_runs(activity.evidence[talker], runs) >= _MIN_EVIDENCE]


def _build_turns(activity: SpeechActivity, separation: Separation) -> Turns:
    """Join a talker's utterances across short pauses in which the other does not take the floor."""
    utterances = [_find_utterances(activity, talker) for talker in (0, 1)]

    def find_times(talker: int) -> Floats:
        pauses = _get_gaps(utterances[talker])
        is_other_speaking = _runs_to_flags(utterances[1 - talker], separation.analyzed_frame_count)
        is_joined = np.diff(pauses)[:, 0] / FRAME_RATE < separation.shortest_pause_seconds
        is_joined &= _sum_in_runs(is_other_speaking, pauses) <= _MAX_INTERRUPTION_FRAMES
        runs = _join_runs(utterances[talker], is_joined, activity.is_excluded[talker])
        times = np.minimum(runs / FRAME_RATE, separation.recording.duration_seconds)
        return np.asarray(times[times[:, 0] < times[:, 1]])

    return Turns((find_times(0), find_times(1)))


def find_outdated_sections(separation: Separation, cache: ActivityCache) -> list[int]:
    """Return the indices of the sections that `find_turns` would read."""
    return [
        index
        for index in range(len(separation.sections))
        if index not in cache or cache[index][0] != get_section_state(separation, index)
    ]


def find_turns(
    separation: Separation,
    cache: ActivityCache | None = None,
    check_cancelled: CancelCheck = never_cancel,
) -> Turns:
    """Return the turns in the analyzed time. With `cache`, only changed sections are read again."""
    cache = {} if cache is None else cache
    activities = []
    for index in range(len(separation.sections)):
        state, entry = get_section_state(separation, index), cache.get(index)
        if entry is None or entry[0] != state:
            check_cancelled()
            entry = cache[index] = state, compute_speech_activity(separation, index)
        activities.append(entry[1])
    if not activities:
        return Turns()
    return _build_turns(SpeechActivity(*map(np.hstack, zip(*activities, strict=True))), separation)
