import random

import pytest

from cochannel_gui.core.annotations import Annotation, Tier, split_into_rows
from cochannel_gui.edits.annotation_edits import move_edge, rename_tied_tiers, set_annotation
from cochannel_gui.io.labels.textgrid import format_textgrid, parse_textgrid

LABELS = Annotation(1, 2, "a"), Annotation(2, 3, "b"), Annotation(4, 5, "c")
WORDS = Tier("words", LABELS, boundaries=(6, 7))
TONES = Tier("tones", (Annotation(1, 1, "H"), Annotation(2, 2, "L")), is_point_tier=True)


@pytest.mark.parametrize(
    ("time", "new_time", "side", "expected_times", "expected_boundaries"),
    [
        (2, 2.5, 0, [1, 2.5, 2.5, 3, 4, 5], (6, 7)),
        (2, 9, 0, [1, 2.999, 2.999, 3, 4, 5], (6, 7)),
        (2, 0, 0, [1, 1.001, 1.001, 3, 4, 5], (6, 7)),
        (2, 1.5, -1, [1, 1.5, 2, 3, 4, 5], (6, 7)),
        (2, 2.5, -1, [1, 2, 2, 3, 4, 5], (6, 7)),
        (2, 2.5, 1, [1, 2, 2.5, 3, 4, 5], (6, 7)),
        (3, 9, 0, [1, 2, 2, 4, 4, 5], (6, 7)),
        (4, 0, 0, [1, 2, 2, 3, 3, 5], (6, 7)),
        (5, 9, 0, [1, 2, 2, 3, 4, 6], (7,)),
        (6, 9, 0, [1, 2, 2, 3, 4, 5], (6.999, 7)),
    ],
)
def test_edge_moves_up_to_its_neighbors(time, new_time, side, expected_times, expected_boundaries):
    tier, _ = move_edge(WORDS, time, new_time, side)
    assert tier.times.ravel() == pytest.approx(expected_times)
    assert tier.boundaries == pytest.approx(expected_boundaries)
    assert [label.text for label in tier.annotations] == ["a", "b", "c"]


def test_point_stops_before_its_neighbor():
    tier, time = move_edge(TONES, 1, 9)
    assert (tier.annotations, time) == (((1.999, 1.999, "H"), (2, 2, "L")), 1.999)


def test_new_label_replaces_only_boundaries_that_it_covers():
    assert set_annotation(WORDS, Annotation(5.5, 6, "d")).boundaries == (7,)
    assert set_annotation(WORDS, Annotation(2, 3, "B")).boundaries == (6, 7)


@pytest.mark.parametrize("tier", [WORDS, TONES])
def test_randomly_moved_edges_round_trip_through_textgrid(tier):
    rng, label_count = random.Random(0), len(tier.annotations)
    for _ in range(300):
        edge = tier.find_nearest_edge(rng.uniform(0, 8))
        tier, _ = move_edge(tier, edge, rng.uniform(0.1, 7.9), rng.choice([-1, 0, 1]))
        assert split_into_rows(tier.annotations) == [tier.annotations]
        assert len(tier.annotations) == label_count
        assert parse_textgrid(format_textgrid([tier], 8)) == (tier,)


def test_tied_tiers_follow_talker_name():
    names = {"Al text": 0, "Al_tones": 0, "Also": 0, "Al": None, "A\\1 text": None, "Bo (2)": 1}
    tiers = tuple(Tier(name, talker_index=talker) for name, talker in names.items())
    renamed_tiers = rename_tied_tiers(tiers, ("Al", "Bo (2)"), ("A\\1", "Cy"))
    expected_names = ["A\\1 text 2", "A\\1_tones", "Also", "Al", "A\\1 text", "Cy"]
    assert [tier.name for tier in renamed_tiers] == expected_names


def test_renaming_replaces_first_occurrence_and_labels_of_turns():
    labels = (Annotation(0, 1, "2"),)
    tiers = tuple(Tier(name, labels, talker_index=0) for name in ("2 turns", "2 text 2"))
    renamed_tiers = rename_tied_tiers(tiers, ("2", "B"), ("Al", "B"))
    assert [(tier.name, tier.annotations[0].text) for tier in renamed_tiers] == [
        ("Al turns", "Al"),
        ("Al text 2", "2"),
    ]
