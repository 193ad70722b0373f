"""Reads delimited tables, and writes CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile
from pathlib import Path
from typing import Any

from cochannel_gui.errors import CochannelError
from cochannel_gui.io.text import read_text_file

COMMENT_PATTERN = re.compile(r"#(?![A-Z/0]+[!?]|N/A)")  # but not a spreadsheet's #DIV/0!
_NEGATIVE_NUMBER_PATTERN = re.compile(r"-\d+(\.\d+)?(e-\d+)?")


def escape_cell(value: Any) -> Any:
    """Prefix an apostrophe to text that a spreadsheet would evaluate as a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula and not _NEGATIVE_NUMBER_PATTERN.fullmatch(value) else value


def format_csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Return CSV text with every cell escaped by `escape_cell`."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(escape_cell, row) for row in (header, *rows))
    text = buffer.getvalue()
    # Excel decodes CSV as UTF-8 only after a byte-order mark; plain ASCII needs none.
    return text if text.isascii() else "\ufeff" + text


def parse_table(text: str) -> list[list[str]]:
    """Return the rows of a table that is delimited by tabs, semicolons, commas or spaces."""
    lines = [line for line in text.split("\n") if line.strip() and not COMMENT_PATTERN.match(line)]
    lines = [line for line in lines if not re.fullmatch(r'"?sep=."?', line.strip())]
    # The delimiter is detected in the last line, since the first may be a title.
    unquoted = re.sub(r'"[^"]*"', "", lines[-1]).strip(" ") if lines else ""
    delimiter = next((candidate for candidate in "\t;, " if candidate in unquoted), ",")
    source = io.StringIO("\n".join(line.strip(" ") for line in lines))
    rows = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in rows if any(cell.strip() for cell in row)]


def read_records(path: Path, key_column: str) -> list[dict[str, str]]:
    """Return the rows below the header that includes `key_column`, keyed by casefolded name."""

    def parse_records(text: str) -> list[dict[str, str]]:
        table = dropwhile(lambda row: key_column not in map(str.casefold, row), parse_table(text))
        header, *rows = list(table) or [[]]
        if not header:
            raise CochannelError(f"it has no column named “{key_column}”")
        header = [name.casefold() for name in header]
        return [dict(zip(header, row + [""] * len(header), strict=False)) for row in rows]

    return read_text_file(path, parse_records)
