"""Reads and writes speaker turns in the RTTM format."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.turns import Turns
from cochannel_gui.errors import CochannelError, escape_undecodable
from cochannel_gui.io.labels.speech_intervals import merge_intervals
from cochannel_gui.io.labels.tier_contents import find_talker_index
from cochannel_gui.io.text import parse_number

type TiersByFileId = dict[str, tuple[Tier, ...]]

_RECORD_PATTERN = re.compile(
    r"^[ \t]*(SPEAKER|SPKR-INFO|SEGMENT|NOSCORE|NO_RT_METADATA|LEXEME|NON-LEX|NON-SPEECH|FILLER"
    r"|EDIT|IP|SU|CB|A/P)[ \t]",
    re.MULTILINE | re.IGNORECASE,
)
_MIN_FIELD_COUNT = 8  # up to the speaker's name
_MAX_LISTED_IDS = 5


def _escape_field(text: str) -> str:
    return re.sub(r"\s+", "_", escape_undecodable(text)) or "_"


def _get_file_id(recording_name: str) -> str:
    return _escape_field(Path(recording_name).stem)


def _list_speaker_names(talker_names: Iterable[str]) -> list[str]:
    first, second = map(_escape_field, talker_names)
    return [first, second + "_2" * (first == second)]


def format_rttm(separation: Separation, turns: Turns) -> str:
    """Return a SPEAKER line for each turn of either talker, in order of time."""
    file_id = _get_file_id(separation.recording.name)
    names = _list_speaker_names(separation.talker_names)
    return "".join(
        f"SPEAKER {file_id} 1 {start:.3f} {end - start:.3f} <NA> <NA> {names[index]} <NA> <NA>\n"
        for start, end, index in turns.sequence
    )


def is_rttm(text: str) -> bool:
    """Whether a line of `text` starts with one of RTTM's record types."""
    return bool(_RECORD_PATTERN.search(text))


def _parse_turn(line: str) -> tuple[str, Annotation]:
    """Return the file ID of a SPEAKER record, and its turn with the speaker's name as text."""
    fields = line.split()
    if fields[0].upper() != "SPEAKER":
        raise CochannelError(f"expected an RTTM record type such as SPEAKER, got “{line[:40]}”")
    if len(fields) < _MIN_FIELD_COUNT:
        raise CochannelError(f"expected at least {_MIN_FIELD_COUNT} fields, got {len(fields)}")
    start, duration = map(parse_number, fields[3:5])
    if duration < 0:
        raise CochannelError(f"the duration must not be negative, got {duration}")
    # Some programs leave the spaces in a speaker's name, which two fields follow.
    speaker = " ".join(fields[7:-2]) or fields[7]
    return fields[1], Annotation(start, round(start + duration, 6), speaker)


def parse_rttm(text: str, talker_names: Sequence[str]) -> TiersByFileId:
    """Return a tier for each speaker of each recording, tied to any talker of the same name."""
    turns_by_file_id: dict[str, dict[str, list[Annotation]]] = {}
    for line_number, line in enumerate(map(str.strip, text.split("\n")), 1):
        match = _RECORD_PATTERN.match(line)
        if not line or line.startswith((";", "#")) or (match and match[1].upper() != "SPEAKER"):
            continue
        try:
            file_id, turn = _parse_turn(line)
        except CochannelError as error:
            raise CochannelError(f"in line {line_number}, {error}") from None
        if not turn.is_point:
            turns_by_file_id.setdefault(file_id, {}).setdefault(turn.text, []).append(turn)
    if not turns_by_file_id:
        raise CochannelError("it contains no SPEAKER record with a duration")
    speaker_names = _list_speaker_names(talker_names)
    return {
        file_id: tuple(
            Tier(
                speaker,
                tuple(merge_intervals(sorted(turns), max_gap_seconds=-1e-6)),
                talker_index=find_talker_index(_escape_field(speaker), speaker_names),
            )
            for speaker, turns in turns_by_speaker.items()
        )
        for file_id, turns_by_speaker in turns_by_file_id.items()
    }


def get_recording_tiers(tiers_by_file_id: TiersByFileId, recording_name: str) -> tuple[Tier, ...]:
    """Return the tiers whose file ID is the stem of `recording_name`, or else all of that name."""
    file_id = _get_file_id(recording_name)
    tiers = tiers_by_file_id.get(file_id) or tiers_by_file_id.get(_escape_field(recording_name))
    if not tiers:
        file_ids = list(tiers_by_file_id)
        listed_ids = ", ".join(file_ids[:_MAX_LISTED_IDS]) + "…" * (len(file_ids) > _MAX_LISTED_IDS)
        raise CochannelError(f"expected the recording's file ID “{file_id}”, got {listed_ids:.200}")
    return tiers
