from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cochannel_gui.core.mixdown import array_to_recording
from cochannel_gui.core.turns import Turns
from cochannel_gui.edits.range_edits import RangeAssignment, assign_ranges, paint_units
from cochannel_gui.pipeline.analysis import AnalysisLevel
from cochannel_gui.pipeline.linking import build_separation
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.pipeline.turns import find_turns
from cochannel_gui.settings import Settings
from cochannel_gui.tandem.lock_state import LockState


def separate_excerpts(excerpts_by_start_seconds):
    samples = np.zeros(160000, np.float32)
    for start, excerpt in excerpts_by_start_seconds.items():
        samples[round(start * 16000) :][: len(excerpt)] = excerpt
    return separate_recording(array_to_recording(samples, 16000), Settings())


@pytest.fixture(scope="module")
def phrases(example_sources):
    """Two seconds of each talker."""
    return [source[8000:40000] for source in example_sources["easy"]]


@pytest.fixture(scope="module")
def dialogue(phrases):
    return separate_excerpts({0.5: phrases[0], 3.5: phrases[0], 7: phrases[1]})


def test_find_turns_joins_pauses_below_the_shortest_pause(dialogue):
    turns = find_turns(dialogue).sequence
    np.testing.assert_allclose(turns, [(0.5, 5.5, 0), (7, 9, 1)], atol=0.1)
    turns = find_turns(replace(dialogue, shortest_pause_seconds=0.8)).sequence
    np.testing.assert_allclose(turns, [(0.5, 2.5, 0), (3.5, 5.5, 0), (7, 9, 1)], atol=0.1)


def test_find_turns_ends_a_turn_where_the_other_talker_takes_the_floor(phrases):
    separation = separate_excerpts({0.5: phrases[0], 3: phrases[1], 5.5: phrases[0]})
    turns = find_turns(replace(separation, shortest_pause_seconds=10.0)).sequence
    np.testing.assert_allclose(turns, [(0.5, 2.5, 0), (3, 5, 1), (5.5, 7.5, 0)], atol=0.1)


def test_find_turns_includes_a_final_fricative(phrases):
    noise = np.diff(np.random.default_rng(0).standard_normal(4000), 3)
    fricative = noise / noise.std() * phrases[0].std() / 3
    separation = separate_excerpts({0.5: phrases[0], 2.5: fricative, 5: phrases[1]})
    assert max(s.stop for s in separation.sections[0].streams if s.start < 400) < 260
    assert find_turns(separation).sequence[0].end == pytest.approx(2.75, abs=0.05)


@pytest.mark.parametrize("state", [LockState.SECOND_TALKER, LockState.DISCARDED])
def test_find_turns_never_joins_across_a_range(dialogue, state):
    first, second = find_turns(
        assign_ranges(dialogue, [RangeAssignment(1, 1.3, state)])
    ).talker_times
    np.testing.assert_allclose(first.ravel()[1:3], [1, 1.3], atol=0.1)
    assert first[0, 1] <= 1 and first[1, 0] >= 1.3
    assert len(second) == 1 + (state == LockState.SECOND_TALKER)


def test_find_turns_includes_painted_speech(dialogue):
    painted = paint_units(dialogue, 100, np.ones((50, 128), bool), 1)
    start, end = find_turns(painted).talker_times[1][0]
    assert start < 1.1 and 1.4 < end < 3


def test_find_turns_includes_quiet_paint_inside_the_other_talkers_range(dialogue):
    mask = np.zeros((100, 128), bool)
    mask[:, 90:] = True
    solo = assign_ranges(dialogue, [RangeAssignment(0, 6, LockState.FIRST_TALKER)])
    overlap_times = find_turns(paint_units(solo, 100, mask, 1)).overlap_times
    np.testing.assert_allclose(overlap_times, [(1, 2)], atol=0.15)


def test_find_turns_needs_only_the_slots(dialogue):
    separation = separate_recording(dialogue.recording, Settings(), AnalysisLevel.SLOTS)
    assert find_turns(separation).sequence == find_turns(dialogue).sequence


def test_find_turns_recomputes_only_changed_sections(dialogue):
    cache = {}
    find_turns(dialogue, cache)
    old_entries = dict(cache)
    edited = assign_ranges(dialogue, [RangeAssignment(8, 9, LockState.DISCARDED)])
    assert find_turns(edited, cache).sequence == find_turns(edited).sequence
    assert [cache[index] is old_entries[index] for index in (0, 1)] == [True, False]


def test_find_turns_is_empty_without_speech_or_analysis():
    silence = array_to_recording(np.zeros(16000), 16000)
    assert find_turns(separate_recording(silence, Settings())).sequence == ()
    assert find_turns(build_separation(silence, (), Settings())).overlap_times.shape == (0, 2)


@given(st.lists(st.sets(st.integers(0, 20)).map(sorted), min_size=2, max_size=2))
def test_overlap_times_are_the_intersections_of_turns(edge_lists):
    first, second = (np.reshape(e[: len(e) // 2 * 2], (-1, 2)).astype(float) for e in edge_lists)
    intersections = ([max(a[0], b[0]), min(a[1], b[1])] for a in first for b in second)
    expected = [times for times in intersections if times[0] < times[1]]
    assert Turns((first, second)).overlap_times.tolist() == expected
