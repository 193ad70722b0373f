from dataclasses import replace

import parselmouth
import pytest
from parselmouth.praat import call

from cochannel_gui import CochannelError
from cochannel_gui.core.annotations import Annotation, Tier, list_annotations
from cochannel_gui.edits.annotation_edits import add_tiers
from cochannel_gui.io.labels.imported_tiers import remove_copies
from cochannel_gui.io.labels.reader import parse_tiers, read_tiers
from cochannel_gui.io.labels.speech_intervals import find_speech_intervals
from cochannel_gui.io.labels.textgrid import format_separation_textgrid, format_textgrid
from cochannel_gui.io.text import write_text
from tests.io.text_helpers import TALKER_NAMES, TURNS, read_annotations


@pytest.fixture
def praat_grid():
    """Two talkers who both say "mm", with point tiers, empty tiers and a negative start."""
    grid = call("Create TextGrid", -0.05, 5, "Ben tones Ana unused marks", "tones marks")
    for tier, word in ((1, 'say "hi"\nagain'), (3, "hello")):
        for time in (0.5, 1, 1.5, 2):
            call(grid, "Insert boundary", tier, time)
        call(grid, "Set interval text", tier, tier // 2 + 1, word)
        call(grid, "Set interval text", tier, 4, "mm")
    call(grid, "Insert boundary", 4, 1.25)
    call(grid, "Insert point", 2, -0.02, "H*")
    call(grid, "Insert point", 2, 0.7, "")
    return grid


def list_praat_tiers(grid):
    tiers = []
    for tier in range(1, call(grid, "Get number of tiers") + 1):
        if call(grid, "Is interval tier", tier):
            count = call(grid, "Get number of intervals", tier)
            queries = ("start time of interval", "end time of interval", "label of interval")
        else:
            count = call(grid, "Get number of points", tier)
            queries = ("time of point", "label of point")
        rows = [
            [call(grid, f"Get {query}", tier, index + 1) for query in queries]
            for index in range(count)
        ]
        tiers.append((call(grid, "Get tier name", tier), queries, rows))
    return tiers


@pytest.mark.parametrize("command", ["Save as text file", "Save as short text file"])
def test_textgrid_round_trip_preserves_imported_tiers(tmp_path, separation, praat_grid, command):
    call(praat_grid, command, str(tmp_path / "in.TextGrid"))
    tiers = read_tiers(tmp_path / "in.TextGrid")
    assert tiers[0].annotations == (
        Annotation(-0.05, 0.5, 'say "hi"\nagain'),
        Annotation(1.5, 2, "mm"),
    )
    project = replace(separation, tiers=tiers, talker_names=("Ana", "Zoë"))
    write_text(tmp_path / "out.TextGrid", format_separation_textgrid(project))
    exported = list_praat_tiers(parselmouth.read(str(tmp_path / "out.TextGrid")))
    assert [name for name, *_ in exported[:2]] == ["Ana (voiced)", "Zoë"]
    assert exported[2:-3] == list_praat_tiers(praat_grid)


def test_format_separation_textgrid_round_trips_through_praat(tmp_path, named_separation):
    write_text(tmp_path / "a.TextGrid", format_separation_textgrid(named_separation, TURNS))
    grid = parselmouth.read(str(tmp_path / "a.TextGrid"))
    assert [call(grid, "Get tier name", tier) for tier in (1, 2)] == list(TALKER_NAMES)
    expected = [
        *find_speech_intervals(named_separation, 0),
        *find_speech_intervals(named_separation, 1),
        *list_annotations(named_separation.tiers),
        *((start, end, TALKER_NAMES[index]) for start, end, index in TURNS.sequence),
        (0.8, 1, "overlap"),
    ]
    for command in ("Save as text file", "Save as short text file"):
        call(grid, command, str(tmp_path / "b.TextGrid"))
        assert read_annotations(tmp_path / "b.TextGrid") == tuple(sorted(expected))
    call(grid, "Save as binary file", str(tmp_path / "c.TextGrid"))
    with pytest.raises(CochannelError, match="Save as text file"):
        read_annotations(tmp_path / "c.TextGrid")


@pytest.mark.parametrize(
    ("user_name", "talker_names", "expected"),
    [
        ("words", ("A", "B"), "A|B|words|A turns|B turns|overlap"),
        ("A", ("A", "B"), "A (voiced)|B|A|A turns|B turns|overlap"),
        ("overlap", ("A", "A"), "A|A (voiced)|overlap|A turns|A turns 2|overlap 2"),
    ],
)
def test_format_separation_textgrid_does_not_duplicate_reimported_tiers(
    separation, user_name, talker_names, expected
):
    tiers = (Tier(user_name, (Annotation(0, 1, "a"),)),)
    project = replace(separation, tiers=tiers, talker_names=talker_names)
    exported = parse_tiers(format_separation_textgrid(project, TURNS))
    assert [tier.name for tier in exported] == expected.split("|")
    project = replace(project, tiers=add_tiers(tiers, remove_copies(exported, tiers)))
    names = [tier.name for tier in parse_tiers(format_separation_textgrid(project, TURNS))]
    assert sorted(names) == sorted(expected.split("|"))


def test_parse_tiers_moves_overlapping_intervals_to_extra_tier():
    text = format_textgrid([Tier("w", (Annotation(0, 1, "a"), Annotation(1, 2, "b")))], 2)
    first, second = parse_tiers(text.replace("xmax = 1\n", "xmax = 1.5\n"))
    assert (first.annotations, second.annotations) == (
        (Annotation(0, 1.5, "a"),),
        (Annotation(1, 2, "b"),),
    )
