"""Reads the EST track files that the pitch tracker REAPER writes."""

from cochannel_gui.errors import CochannelError
from cochannel_gui.io.csv_table import parse_table


def is_est_track(text: str) -> bool:
    """Whether `text` starts with the header of an EST file."""
    return text.startswith("EST_File")


def check_est_signature(text: str) -> None:
    """Raise `CochannelError` if `text` is an EST track with binary data."""
    if is_est_track(text) and "DataType binary" in text[:200]:
        raise CochannelError("it is a binary EST track; run REAPER with -a to write text")


def parse_est_table(text: str) -> tuple[list[str], list[list[str]]]:
    """Return the column names and the rows, each with three cells."""
    rows = parse_table(text.partition("EST_Header_End")[2])
    return ["time", "voiced", "f0"], [[*row, "", ""][:3] for row in rows]
