"""Writes ELAN's annotation format, EAF."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from cochannel_gui.core.annotations import Tier
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.turns import Turns
from cochannel_gui.errors import escape_undecodable
from cochannel_gui.io.labels.exported_tiers import build_turn_tiers, number_duplicate_names
from cochannel_gui.io.labels.tier_contents import to_milliseconds

# ELAN has no points, so each starts a short annotation in a tier of this linguistic type.
POINT_TYPE = "cochannel-point"
POINT_MILLISECONDS = 40
_INTERVAL_TYPE = "default-lt"
_INVALID_XML_PATTERN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _clean_text(text: str) -> str:
    return _INVALID_XML_PATTERN.sub(" ", escape_undecodable(text))


def _to_file_url(path: Path) -> str:
    """ELAN only removes the scheme from a file URL, so this must not be percent-encoded."""
    text = path.absolute().as_posix()
    is_network_path = text.startswith("//")
    return f"file:{text}" if is_network_path else f"file:///{text.removeprefix('/')}"


def _iter_spans(tier: Tier) -> Iterator[tuple[int, int, str]]:
    """Yield the annotations in milliseconds: disjoint, not negative and at least 1 ms long."""
    starts = [to_milliseconds(annotation.start) for annotation in tier.annotations]
    previous_end = 0
    for index, annotation in enumerate(tier.annotations):
        start, end = max(starts[index], previous_end), to_milliseconds(annotation.end)
        if tier.is_point_tier:
            end = min([start + POINT_MILLISECONDS, *starts[index + 1 : index + 2]])
        previous_end = max(end, start + 1)
        yield start, previous_end, _clean_text(annotation.text)


def format_eaf(separation: Separation, turns: Turns, media_paths: Sequence[Path]) -> str:
    """Return a document of the turns, the overlaps and the user's tiers.

    It links to the WAV files `media_paths`, which must be in the directory that it is written to.
    """
    from pympi import Elan  # this import would delay the first paint

    document = Elan.Eaf(author="cochannel-gui")
    document.remove_tier("default")
    # pympi's own date is invalid in a time zone whose offset is not a whole hour.
    document.adocument["DATE"] = datetime.now().astimezone().isoformat(timespec="seconds")
    document.header |= {"MEDIA_FILE": "", "TIME_UNITS": "milliseconds"}
    document.add_linguistic_type(POINT_TYPE)
    for path in media_paths:
        urls = map(_clean_text, (_to_file_url(path), f"./{path.name}"))
        document.add_linked_file(*urls, mimetype="audio/x-wav")
    tiers = [*build_turn_tiers(separation, turns, separation.tiers), *separation.tiers]
    tiers = [replace(tier, name=_clean_text(tier.name) or "unnamed") for tier in tiers]
    participants = list(map(_clean_text, separation.talker_names))
    for tier in number_duplicate_names(tiers):
        participant = None if tier.talker_index is None else participants[tier.talker_index]
        linguistic_type = POINT_TYPE if tier.is_point_tier else _INTERVAL_TYPE
        document.add_tier(tier.name, linguistic_type, part=participant)
        for span in _iter_spans(tier):
            document.add_annotation(tier.name, *span)
    document.properties = [("lastUsedAnnotationId", document.maxaid)]
    # `Eaf.to_file` is not atomic, and renames an existing file to .bak.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{Elan.to_string(document)}'
