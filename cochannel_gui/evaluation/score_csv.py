"""Writes tables.csv and per_mixture.csv, and reads the latter."""

import csv
import io
from collections.abc import Sequence
from itertools import dropwhile
from pathlib import Path

from cochannel_gui.errors import CochannelError
from cochannel_gui.evaluation.comparison import MEASURES, SNR, ScoreRow
from cochannel_gui.evaluation.tables import SEX_PAIRS, TableRow
from cochannel_gui.io.csv_table import format_csv
from cochannel_gui.io.text import parse_number, read_text_file

_LAST_COLUMNS = ("notes", "error", "input_digest")


def format_means_csv(table: Sequence[TableRow]) -> str:
    """Return the text of tables.csv."""
    lines = []
    for row in table:
        decimal_count = 2 + row.extra_decimal_count
        means = ["" if c.value is None else round(c.value, decimal_count) for c in row.cells]
        lines.append([row.measure, row.stream_kind, row.method, *means])
    return format_csv(["measure", "streams", "method", *SEX_PAIRS], lines)


def format_per_mixture_csv(rows: Sequence[ScoreRow], system_names: Sequence[str]) -> str:
    """Return the text of per_mixture.csv, with a column for each measure of `system_names`."""
    keys = dict.fromkeys(key for row in rows for key in row)
    last_keys = [measure.get_key(name) for name in system_names for measure in MEASURES]
    last_keys += (key for key in _LAST_COLUMNS if key in keys)
    header = [key for key in keys if key not in last_keys] + last_keys
    lines = [[row.get(key, "") for key in header] for row in rows]
    rounded_lines = [[round(v, 4) if isinstance(v, float) else v for v in line] for line in lines]
    return format_csv(header, rounded_lines)


def _parse_per_mixture_csv(text: str) -> list[ScoreRow]:
    """`parse_table` would mistake a semicolon in the last row's notes for the delimiter."""
    required_key = SNR.get_key()
    lines = list(
        dropwhile(lambda line: required_key.lower() not in line.lower(), io.StringIO(text))
    )
    delimiter = max(",;\t", key="".join(lines[:1]).count)  # a spreadsheet may have saved it again
    reader = csv.DictReader(lines, restval="", delimiter=delimiter, skipinitialspace=True)
    reader.fieldnames = [name.strip().lower() for name in reader.fieldnames or ()]
    if "input" not in reader.fieldnames:
        raise CochannelError(
            f"it must be a per_mixture.csv, with the columns input and {required_key}"
        )
    score_keys = [measure.get_key() for measure in MEASURES]
    return [
        {key: record[key] for key in ("input", "input_digest") if record.get(key)}
        | {key: parse_number(cell) for key in score_keys if (cell := record.get(key.lower()))}
        for record in reader
        if record["input"]
    ]


def read_per_mixture_csv(path: Path) -> list[ScoreRow]:
    """Return each mixture's `input`, any `input_digest`, and our scores by MEASURES."""
    return read_text_file(path, _parse_per_mixture_csv)
