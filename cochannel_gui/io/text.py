"""Reads text files in the common encodings and line endings, and writes them in UTF-8."""

import csv
import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from cochannel_gui.errors import CochannelError, escape_undecodable
from cochannel_gui.io.atomic_write import atomic_write

_MAX_FILE_SIZE_MB = 100
_MAX_MAGNITUDE = 1e9


def _read_normalized_text(path: Path) -> str:
    """Decode a file, with LF line endings and no byte-order mark or DOS end-of-file character."""
    from bs4.dammit import UnicodeDammit

    if (size_mb := path.stat().st_size / 2**20) > _MAX_FILE_SIZE_MB:
        raise CochannelError(
            f"its size must be at most {_MAX_FILE_SIZE_MB} MB, got {math.ceil(size_mb)} MB"
        )
    decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"])
    return re.sub(r"\r\n?", "\n", decoded.unicode_markup or "").lstrip("\ufeff").rstrip("\x1a")


def format_count(count: int, noun: str) -> str:
    """Return "1 turn" or "2 turns"."""
    return f"{count} {noun}{'s' * (count != 1)}"


def read_text_file[Parsed](
    path: Path,
    parse: Callable[[str], Parsed],
    signature_checks: Sequence[Callable[[str], None]] = (),
) -> Parsed:
    """Decode a text file and parse it. A `CochannelError` names the file and the cause.

    `signature_checks` run before the check for binary content, to raise a more specific error.
    """
    try:
        text = _read_normalized_text(path)
        for check_signature in signature_checks:
            check_signature(text)
        if "\0" in text:
            raise CochannelError("it is not a text file; save it as text, in UTF-8")
        return parse(text)
    except (CochannelError, csv.Error) as error:
        cause = str(error)
    except OSError as error:
        cause = str(error.strerror).lower()
    raise CochannelError(f"Cannot read {path}: {cause}.")


def parse_number(text: str) -> float:
    """Parse a finite number, which may have a decimal comma or a Unicode minus sign."""
    try:
        value = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not abs(value) < _MAX_MAGNITUDE:
        if not text:
            raise CochannelError("expected a time, got an empty cell")
        constraint = "" if math.isnan(value) else f" of magnitude below {_MAX_MAGNITUDE:.0e}"
        raise CochannelError(f"expected a number{constraint}, got “{text[:40]}”")
    return value


def encode_text(text: str) -> bytes:
    """Encode `text` in UTF-8, and escape the undecodable bytes of any file name in it."""
    return escape_undecodable(text).encode(errors="replace")


def write_text(path: Path, text: str) -> None:
    """Write `text` atomically, in UTF-8."""
    with atomic_write(path) as temporary_path:
        temporary_path.write_bytes(encode_text(text))
