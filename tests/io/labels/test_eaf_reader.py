from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cochannel_gui import CochannelError
from cochannel_gui.io.labels.reader import parse_tiers, read_tiers


def format_annotation(tag, annotation_id, value, attributes):
    return (
        f'<ANNOTATION><{tag} ANNOTATION_ID="{annotation_id}" {attributes}>'
        f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></{tag}></ANNOTATION>"
    )


def format_aligned(value, first_slot, second_slot):
    attributes = f'TIME_SLOT_REF1="{first_slot}" TIME_SLOT_REF2="{second_slot}"'
    return format_annotation("ALIGNABLE_ANNOTATION", value, value, attributes)


def format_reference(value, parent, previous=None):
    attributes = f'ANNOTATION_REF="{parent}"' + f' PREVIOUS_ANNOTATION="{previous}"' * bool(
        previous
    )
    return format_annotation("REF_ANNOTATION", value, value, attributes)


# Children precede their parents, and the slot "other" lies between those of a subdivision.
DOCUMENT = f"""<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT VERSION="3.0">
<HEADER TIME_UNITS="milliseconds">
<MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/My%20data/a%20b.wav" TIME_ORIGIN="500"/>
</HEADER>
<TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="start" TIME_VALUE="1000"/>
<TIME_SLOT TIME_SLOT_ID="other" TIME_VALUE="1100"/>
<TIME_SLOT TIME_SLOT_ID="inner"/><TIME_SLOT TIME_SLOT_ID="middle"/>
<TIME_SLOT TIME_SLOT_ID="end" TIME_VALUE="3000"/><TIME_SLOT TIME_SLOT_ID="free"/>
<TIME_SLOT TIME_SLOT_ID="last" TIME_VALUE="4000"/>
</TIME_ORDER>
<TIER TIER_ID="glosses" PARENT_REF="morphs">{format_reference("PL", "s")}</TIER>
<TIER TIER_ID="morphs" PARENT_REF="words">
{format_reference("s", "cats", "cat")}{format_reference("cat", "cats")}</TIER>
<TIER TIER_ID="phones" PARENT_REF="words">
{format_aligned("t", "start", "inner")}{format_aligned("u", "inner", "middle")}</TIER>
<TIER TIER_ID="words" PARENT_REF="speech" PARTICIPANT="Zoë">
{format_aligned("two", "start", "middle")}{format_aligned("cats", "middle", "end")}</TIER>
<TIER TIER_ID="speech" PARTICIPANT="Zoë">{format_aligned("both", "start", "end")}</TIER>
<TIER TIER_ID="noise" PARTICIPANT="Ben">{format_aligned("door", "other", "free")}</TIER>
<TIER TIER_ID="empty"/>
</ANNOTATION_DOCUMENT>
"""
ENTITY_BOMB = '<!DOCTYPE a [<!ENTITY e0 "x">{}]><a>&e9;</a>'.format(
    "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_read_tiers_resolves_dependent_tiers_and_unaligned_slots(tmp_path, encoding):
    (tmp_path / "a.eaf").write_text(DOCUMENT, encoding, newline="\r\n")
    tiers = read_tiers(tmp_path / "a.eaf", "other.wav", ("Ana", "Zoë"))
    assert [(tier.name, tier.talker_index, *tier.annotations) for tier in tiers] == [
        ("glosses", None, (2.5, 3, "PL")),
        ("morphs", None, (2, 2.5, "cat"), (2.5, 3, "s")),
        ("phones", None, (1, 1.5, "t"), (1.5, 2, "u")),
        ("words", 1, (1, 2, "two"), (2, 3, "cats")),
        ("speech", 1, (1, 3, "both")),
        ("noise", None, (1.1, 3.5, "door")),
        ("empty", None),
    ]


def test_parse_tiers_adds_time_origin_of_recording():
    assert parse_tiers(DOCUMENT, "a b.wav")[4].annotations == ((1.5, 3.5, "both"),)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (DOCUMENT, ENTITY_BOMB, "declares XML entities"),
        (DOCUMENT, "<html/>", "got XML of <html>"),
        ("</TIME_ORDER>", "", r"not well-formed XML \(mismatched tag: line \d+"),
        ('"milliseconds"', '"PAL-frames"', "must be milliseconds, got “PAL-frames”"),
        ('REF2="free"', 'REF2="x"', "TIME_SLOT_REF2 of annotation door is “x”"),
        ('REF="s"', 'REF="PL"', "ANNOTATION_REF of annotation PL is “PL”"),
        ('TIER_ID="speech"', 'TIER_ID="speech" PARENT_REF="words"', "cycle"),
        ('TIER_ID="empty"', "", "<TIER> has no TIER_ID"),
        ('"1000"', '"soon"', "expected a number, got “soon”"),
        ('"1000"', '"9000"', "must not end before it starts"),
    ],
    ids=lambda value: value[:20],
)
def test_parse_tiers_names_cause_of_invalid_eaf(old, new, cause):
    with pytest.raises(CochannelError, match=cause):
        parse_tiers(DOCUMENT.replace(old, new))


@settings(max_examples=300)
@given(st.integers(0, len(DOCUMENT)), st.integers(0, 30), st.text('"<>/ 01s', max_size=3))
def test_parse_tiers_returns_valid_tiers_or_expected_error_for_corrupt_eaf(offset, length, text):
    with suppress(CochannelError):
        for tier in parse_tiers(DOCUMENT[:offset] + text + DOCUMENT[offset + length :]):
            assert list(tier.annotations) == sorted(tier.annotations)
