"""Reads the tables that pitch trackers write: CREPE, pYIN, REAPER, NumPy and spreadsheets."""

import re
from typing import NamedTuple

import numpy as np

from cochannel_gui.errors import CochannelError
from cochannel_gui.io.csv_table import COMMENT_PATTERN, parse_table
from cochannel_gui.io.pitch.reaper import is_est_track, parse_est_table
from cochannel_gui.io.text import parse_number
from cochannel_gui.utils.arrays import Bools, Floats

MIN_CONFIDENCE = 0.5
_MISSING_VALUES = {"", "na", "nan", "n/a", "#n/a", "none", "null", "-", "--undefined--"}
_BOOLEANS = {"true": 1, "false": 0, "wahr": 1, "falsch": 0, "yes": 1, "no": 0}
_NUMBER_PATTERN = re.compile(r"[-+.,\deE]*\d")
# The first pattern that matches a column's name gives its role.
_ROLE_PATTERNS = {
    "group": r"^(contour|track|stream|talker|speaker|id)$",
    "time": r"time|^t$|^t[ _(\[]|^sec(ond)?s?$",
    "probability": r"prob",
    "confidence": r"conf|periodicity",
    "flag": r"^(is_?)?voic(ed|ing)|flag|^v_?uv$",
    "ignored": r"^[fb][1-9](?![\d.])|formant|bandwidth|midi|semitone|intens|energy"
    r"|strength|amplitude|(\b|_)(db|rms|cents?)\b|^(frame|index|file)",
    "pitch": r"f_?0|pitch",
    "frequency": r"freq|hz",
}


class PitchTrack(NamedTuple):
    """The points of one track. Each array is (points,)."""

    times: Floats  # seconds, ascending
    pitch: Floats  # Hz, or 0 where the tracker found none
    is_confident: Bools


def _parse_value(cell: str) -> float:
    folded_cell = cell.casefold()
    if folded_cell in _MISSING_VALUES:
        return 0.0
    return _BOOLEANS[folded_cell] if folded_cell in _BOOLEANS else max(parse_number(cell), 0)


def _parse_column(rows: list[list[str]], column_index: int) -> Floats:
    return np.array([_parse_value(row[column_index]) for row in rows])


def _get_role(name: str) -> str:
    return next((role for role, pattern in _ROLE_PATTERNS.items() if re.search(pattern, name)), "")


def _find_comment_header(text: str, column_count: int) -> list[str]:
    """`np.savetxt` writes its header as the last comment before the data."""
    comment = ""
    for line in map(str.strip, text.split("\n", 100)[:100]):
        if line and not COMMENT_PATTERN.match(line):
            break
        comment = line.lstrip("# ") or comment
    # A unit in brackets belongs to the name before it.
    rows = parse_table(re.sub(r" +(?=[(\[])", "_", comment.casefold()))
    is_header = rows and len(rows[0]) == column_count and "time" in map(_get_role, rows[0])
    return rows[0] if is_header else []


def _merge_header_rows(rows: list[list[str]]) -> list[str]:
    """Return the last row, or join the last two if they are column names and their units."""
    names, last_row = ([cell.casefold() for cell in row] for row in [[""], [], *rows][-2:])
    has_names = len(names) == len(last_row) and "time" in map(_get_role, names)
    if has_names and "pitch" not in map(_get_role, last_row):
        return [f"{name} {unit}".strip() for name, unit in zip(names, last_row, strict=True)]
    return last_row


def _is_transposed(rows: list[list[str]]) -> bool:
    """`np.savetxt(path, (times, pitch))` writes a row for each quantity."""
    return (
        1 < len(rows) <= 4 < len(rows[0])
        and all(map(_NUMBER_PATTERN.fullmatch, rows[0]))
        and bool((np.diff(list(map(parse_number, rows[0]))) > 0).all())
    )


def _is_data_row(row: list[str]) -> bool:
    return any(map(_NUMBER_PATTERN.fullmatch, row[:2]))


def _split_header(text: str) -> tuple[list[str], list[list[str]]]:
    """Return the column names, which are empty without a header, and rows of equal length."""
    if is_est_track(text):
        return parse_est_table(text)
    rows = parse_table(text)
    data_start = next((index for index, row in enumerate(rows) if _is_data_row(row)), len(rows))
    header = _merge_header_rows(rows[:data_start])
    rows = rows[data_start:]
    column_count = max(map(len, [header, *rows]))
    rows = [row + [""] * (column_count - len(row)) for row in rows]
    if not header and _is_transposed(rows):
        column_count = len(rows)
        rows = list(map(list, zip(*rows, strict=True)))
    header = header or _find_comment_header(text, column_count)
    return header + [""] * (column_count - len(header)), rows


def _assign_roles(header: list[str], rows: list[list[str]]) -> list[str]:
    """Return each column's role, from its name or else its values."""
    roles = list(map(_get_role, header))
    if not any(header) and rows[0][0] and not _NUMBER_PATTERN.fullmatch(rows[0][0]):
        roles[0] = "ignored"  # Sonic Annotator starts with the audio file's name
    if "time" not in roles:
        roles[roles.index("") if "" in roles else 0] = "time"
    if "pitch" not in roles:
        roles = ["pitch" if role == "frequency" else role for role in roles]
    if "pitch" in roles:
        return roles
    for index in (index for index, role in enumerate(roles) if not role):
        values = _parse_column(rows, index)
        if values.max() > 1:
            roles[index] = "pitch"
        elif values.any():
            roles[index] = "flag" if np.isin(values, (0, 1)).all() else "probability"
    return roles


def _find_columns(roles: list[str], role: str) -> list[int]:
    return [index for index, column_role in enumerate(roles) if column_role == role]


def _parse_voicing_columns(
    roles: list[str], rows: list[list[str]], track_index: int
) -> dict[str, Floats]:
    """Return a track's non-empty voicing columns by role. A single column applies to all tracks."""
    columns = {}
    for role in ("flag", "confidence", "probability"):
        indices = _find_columns(roles, role)
        if len(indices) in (1, roles.count("pitch")):
            column_index = indices[track_index % len(indices)]
            if any(row[column_index] for row in rows):
                columns[role] = _parse_column(rows, column_index)
    return columns


def _build_track(times: Floats, pitch: Floats, voicing_columns: dict[str, Floats]) -> PitchTrack:
    is_confident = np.ones(len(times), bool)
    if "flag" in voicing_columns:
        return PitchTrack(times, pitch * (voicing_columns["flag"] >= MIN_CONFIDENCE), is_confident)
    # pYIN decides voicing itself, and gives many voiced frames a low probability.
    time_steps = np.diff(times)
    has_gaps = len(time_steps) and time_steps.max() > 1.5 * np.median(time_steps)
    has_voicing_decision = not pitch.all() or has_gaps
    probability = None if has_voicing_decision else voicing_columns.get("probability")
    if (confidence := voicing_columns.get("confidence", probability)) is not None:
        is_percentage = confidence.max() > 2
        is_confident = confidence >= MIN_CONFIDENCE * (100 if is_percentage else 1)
    return PitchTrack(times, pitch, is_confident)


def _parse_rows(header: list[str], roles: list[str], rows: list[list[str]]) -> list[PitchTrack]:
    time_index = roles.index("time")
    times = np.array([parse_number(row[time_index]) for row in rows])
    times /= 1000 if re.search(r"(\b|_)(ms|millis)", header[time_index]) else 1
    rows = [rows[index] for index in times.argsort(kind="stable")]
    times = np.sort(times)
    return [
        _build_track(
            times,
            _parse_column(rows, column_index),
            _parse_voicing_columns(roles, rows, track_index),
        )
        for track_index, column_index in enumerate(_find_columns(roles, "pitch"))
    ]


def parse_pitch_table(text: str) -> list[PitchTrack]:
    """Return a track for each pitch column, and for each talker if a column identifies them."""
    header, rows = _split_header(text)
    if not rows:
        return []
    if len(header) < 2:
        raise CochannelError("it has one column; give a column of seconds and one or two of Hz")
    roles = _assign_roles(header, rows)
    groups: dict[str, list[list[str]]] = {}
    for row in rows:
        groups.setdefault(row[roles.index("group")] if "group" in roles else "", []).append(row)
    return [track for group in groups.values() for track in _parse_rows(header, roles, group)]
