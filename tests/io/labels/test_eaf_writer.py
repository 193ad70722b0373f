from dataclasses import replace
from datetime import datetime
from xml.etree.ElementTree import fromstring

import pympi

from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.io.labels.eaf_writer import format_eaf
from cochannel_gui.io.labels.imported_tiers import remove_copies
from cochannel_gui.io.labels.reader import parse_tiers
from cochannel_gui.io.text import write_text
from tests.io.text_helpers import TALKER_NAMES, TURNS

WORDS = Tier("words", (Annotation(0.5, 1, 'a <b> & "c"\n李'), Annotation(1, 2, "")), talker_index=1)
TONES = Tier("tones", (Annotation(1, 1, "H"), Annotation(1.01, 1.01, "L")), is_point_tier=True)


def read_with_pympi(tmp_path, project):
    write_text(tmp_path / "a.eaf", format_eaf(project, TURNS, []))
    document = pympi.Eaf(tmp_path / "a.eaf")
    return {
        name: (attributes.get("PARTICIPANT"), document.get_annotation_data_for_tier(name))
        for name, (_, _, attributes, _) in document.tiers.items()
    }


def test_format_eaf_writes_turns_overlaps_and_user_tiers(tmp_path, separation):
    project = replace(separation, talker_names=("Ana", "Zoë"), tiers=(WORDS, TONES))
    assert list(read_with_pympi(tmp_path, project).items()) == [
        ("Ana turns", ("Ana", [(100, 1000, "Ana"), (2000, 2250, "Ana")])),
        ("Zoë turns", ("Zoë", [(800, 1500, "Zoë")])),
        ("overlap", (None, [(800, 1000, "overlap")])),
        ("words", ("Zoë", [(500, 1000, 'a <b> & "c"\n李'), (1000, 2000, "")])),
        ("tones", (None, [(1000, 1010, "H"), (1010, 1050, "L")])),
    ]


def test_format_eaf_adjusts_names_times_and_text_that_elan_rejects(tmp_path, separation):
    annotations = (
        Annotation(-0.5, 0.1, "a\x00b\udce9"),
        Annotation(0.1, 0.1002, "short"),
        Annotation(0.1002, 0.2, "c"),
    )
    names = ("w\x0b", "w\x0c", "", "overlap")
    tiers = tuple(Tier(name, annotations) for name in names)
    actual = read_with_pympi(tmp_path, replace(separation, tiers=tiers))
    assert list(actual)[2:] == ["overlap 2", "w ", "w  2", "unnamed", "overlap"]
    assert actual["unnamed"][1] == [(0, 100, "a b%E9"), (100, 101, "short"), (101, 200, "c")]


def test_format_eaf_links_media_by_unencoded_absolute_and_relative_urls(tmp_path, separation):
    path = tmp_path / "a b" / "Zoë 100%.wav"
    root = fromstring(format_eaf(separation, TURNS, [path]))
    assert root.find("HEADER/MEDIA_DESCRIPTOR").attrib == {
        "MEDIA_URL": f"file:///{path.as_posix().lstrip('/')}",
        "RELATIVE_MEDIA_URL": "./Zoë 100%.wav",
        "MIME_TYPE": "audio/x-wav",
    }
    assert datetime.fromisoformat(root.get("DATE")).tzinfo


def test_eaf_round_trip_preserves_tiers_without_duplicates(named_separation):
    project = replace(named_separation, tiers=(WORDS, TONES, replace(WORDS, annotations=())))
    tiers = parse_tiers(format_eaf(project, TURNS, []), talker_names=TALKER_NAMES)
    assert tiers[3:] == (WORDS, TONES, Tier("words 2", talker_index=1))
    assert remove_copies(tiers, project.tiers) == list(tiers[:3])
    project = replace(project, tiers=(*project.tiers, *tiers[:3]))
    reimported = parse_tiers(format_eaf(project, TURNS, []), talker_names=TALKER_NAMES)
    assert reimported == (*tiers[3:], *tiers[:3])
