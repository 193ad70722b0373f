from dataclasses import replace

import numpy as np
import pytest

from cochannel_gui import CochannelError
from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.core.turns import Turns
from cochannel_gui.io.labels.reader import parse_tiers, read_tiers, read_tiers_of_recordings
from cochannel_gui.io.labels.rttm import format_rttm
from tests.io.text_helpers import TALKER_NAMES, TURNS, format_rttm_line

CORPUS = format_rttm_line(1, 1, "Ana", "a.1") + format_rttm_line(2, 1, "Ben", "b_c")


def test_format_rttm_writes_turns_in_order_of_time(separation):
    assert format_rttm(replace(separation, talker_names=("Ana B", "Ana B")), TURNS) == (
        "SPEAKER array 1 0.100 0.900 <NA> <NA> Ana_B <NA> <NA>\n"
        "SPEAKER array 1 0.800 0.700 <NA> <NA> Ana_B_2 <NA> <NA>\n"
        "SPEAKER array 1 2.000 0.250 <NA> <NA> Ana_B <NA> <NA>\n"
    )
    assert format_rttm(separation, Turns()) == ""


def test_rttm_round_trip_ties_tiers_to_talkers(named_separation):
    tiers = parse_tiers(format_rttm(named_separation, TURNS), talker_names=TALKER_NAMES)
    assert [tier.talker_index for tier in tiers] == [0, 1]
    for tier, expected_times in zip(tiers, TURNS.talker_times, strict=True):
        assert np.array_equal([entry[:2] for entry in tier.annotations], expected_times)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_read_tiers_returns_tier_for_each_rttm_speaker(tmp_path, encoding):
    lines = [
        ";; a comment",
        "SPKR-INFO x 1 <NA> <NA> <NA> unknown Zoë <NA> <NA>",
        "SPEAKER x 1 3 1 <NA> <NA> Zoë <NA> <NA>",
        "SPEAKER\tx\t1\t0,1\t0,2\t<NA>\t<NA>\tZoë\t<NA>",
        "",
        "LEXEME x 1 0.1 0.1 hello lex Zoë <NA> <NA>",
        "SPEAKER x 1 0.3 1 <NA> <NA> Zoë <NA> <NA>",
        "SPEAKER x 1 3.5 1 <NA> <NA> Zoë <NA> <NA>",
        "SPEAKER x 1 1 1 <NA> <NA> Talker 2 <NA> <NA>",
        "SPEAKER x 1 2 1 <NA> <NA> C",
        "SPEAKER x 1 2 0 <NA> <NA> D <NA> <NA>",
    ]
    (tmp_path / "a.rttm").write_bytes("\r\n".join(lines).encode(encoding))
    zoe_times = ((0.1, 0.3), (0.3, 1.3), (3, 4.5))
    assert read_tiers(tmp_path / "a.rttm", "other.wav") == (
        Tier("Zoë", tuple(Annotation(*times, "Zoë") for times in zoe_times)),
        Tier("Talker 2", (Annotation(1, 2, "Talker 2"),), talker_index=1),
        Tier("C", (Annotation(2, 3, "C"),)),
    )


def test_read_tiers_of_recordings_selects_by_file_id(tmp_path):
    (tmp_path / "a.rttm").write_text(CORPUS)
    ben_tiers, ana_tiers = read_tiers_of_recordings(tmp_path / "a.rttm", ["b c.wav", "a.1.flac"])
    assert [tier.name for tier in (*ben_tiers, *ana_tiers)] == ["Ben", "Ana"]
    assert parse_tiers(CORPUS, "b c.wav") == ben_tiers


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CORPUS, "file ID “d”, got a.1, b_c"),
        (CORPUS + "SPEAKER x 1 2", "line 3, expected at least 8 fields, got 4"),
        (CORPUS + "SPEKER x 1 2", "line 3, expected an RTTM record type"),
        (format_rttm_line("<NA>", 1, "A"), "line 1, expected a number, got “<NA>”"),
        (format_rttm_line(1, -1, "A"), "must not be negative, got -1"),
        ("SPKR-INFO x 1 <NA> <NA> <NA> unknown A <NA> <NA>", "no SPEAKER record"),
    ],
)
def test_parse_tiers_names_cause_of_invalid_rttm(text, cause):
    with pytest.raises(CochannelError, match=cause):
        parse_tiers(text, "d.wav")
