from types import SimpleNamespace

import numpy as np
import pytest

from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.core.turns import Turn, Turns
from cochannel_gui.edits.transcript import TranscriptEntries, choose_transcript_tier


def build_entries(first_turns, second_turns=(), label_times=()):
    """`label_times` are in the first talker's tier."""
    tier = Tier("text", tuple(Annotation(*times, "a") for times in label_times), talker_index=0)
    recording = SimpleNamespace(duration_seconds=20)
    separation = SimpleNamespace(tiers=(tier,), talker_names=("A", "B"), recording=recording)
    turns = Turns(tuple(np.reshape(times, (-1, 2)) * 1.0 for times in (first_turns, second_turns)))
    return TranscriptEntries(separation, turns)


def list_entries(entries, direction=1):
    visited = [Turn(-99 * direction, 0, 0)]
    while entry := entries.find_adjacent_entry(visited[-1], direction):
        visited.append(entry)
    return visited[1:]


@pytest.mark.parametrize(
    ("turn_times", "expected_times"),
    [
        ([(1, 3), (4, 6)], [(1, 3), (4, 6)]),
        ([(0.9, 3.1), (4.2, 5)], [(1, 3), (4, 6)]),  # moved
        ([(1, 1.5), (2, 3), (4, 6)], [(1, 3), (4, 6)]),  # split
        ([(1, 8)], [(1, 3), (3, 4), (4, 6), (6, 8)]),  # merged and extended
        ([(7, 7.1)], [(1, 3), (4, 6), (7, 7.1)]),  # removed and added
    ],
)
def test_each_label_is_visited_once_after_turns_change(turn_times, expected_times):
    entries = build_entries(turn_times, label_times=[(1, 3), (4, 6)])
    assert [entry[:2] for entry in list_entries(entries)] == expected_times


def test_turns_with_equal_starts_are_visited_in_both_directions():
    entries, expected = build_entries([(1, 3)], [(1, 2), (5, 6)]), [(1, 3, 0), (1, 2, 1), (5, 6, 1)]
    assert list_entries(entries) == list_entries(entries, -1)[::-1] == expected


@pytest.mark.parametrize(
    ("time_range", "expected"),
    [
        ((0, 0), (1, 5, 0)),
        ((2.5, 2.5), (2, 3, 1)),
        ((4, 4), (1, 5, 0)),
        ((5, 5), (7, 8, 1)),
        ((1, 5), (1, 5, 0)),
        ((2, 3), (2, 3, 1)),
        ((5.5, 6), (7, 8, 1)),
        ((9, 9), None),
    ],
)
def test_first_entry_is_at_or_after_selected_time(time_range, expected):
    assert build_entries([(1, 5)], [(2, 3), (7, 8)]).find_entry(*time_range) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [("A", "A text"), ("A turns", "A text"), ("A turns 2", "A text"), ("A words", "A words")],
)
def test_transcript_does_not_go_into_imported_turns(name, expected):
    tier = Tier(name, (Annotation(0, 1, "A"),), talker_index=0)
    separation = SimpleNamespace(tiers=(tier,), talker_names=("A", "B"))
    assert choose_transcript_tier(separation, 0).name == expected
