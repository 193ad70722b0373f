"""Formats values for display, and parses typed times."""

import re

from cochannel_gui.errors import escape_undecodable

# Optional hours and minutes, then seconds with a decimal point or comma, and an optional unit.
_TIME_PATTERN = re.compile(r"((?:\d+:){0,2}(?:\d+[.,]?\d*|[.,]\d+))\s*s?")


def format_time(seconds: float, decimal_count: int) -> str:
    """Return "1.25" below a minute, and "1:01.25" from there on."""
    minutes, remainder = divmod(round(seconds, decimal_count), 60)
    if not minutes:
        return f"{remainder:.{decimal_count}f}"
    width = 2 + (decimal_count + 1) * bool(decimal_count)
    return f"{minutes:.0f}:{remainder:0{width}.{decimal_count}f}"


def format_clock_time(seconds: float, max_seconds: float) -> str:
    """Return "01:01.250", or "0:01:01.250" if `max_seconds` is at least an hour."""
    minutes, remainder = divmod(round(seconds, 3), 60)
    hours, minutes = divmod(minutes, 60)
    prefix = f"{hours:.0f}:" if round(max_seconds, 3) >= 3600 else ""
    return f"{prefix}{minutes:02.0f}:{remainder:06.3f}"


def escape_mnemonic(text: str) -> str:
    """Return `text` such that a menu or a button shows each "&" literally."""
    return text.replace("&", "&&")


def format_single_line(text: str) -> str:
    """Return `text` with single spaces for whitespace. A tab would start a menu's next column."""
    return " ".join(escape_undecodable(text).split())


def format_speed(speed: float) -> str:
    """Return "0.75×"."""
    return f"{speed:g}×"


def parse_time(text: str) -> float | None:
    """Return the seconds of "1.25", "1,25", "1:01.25" or "1:02:03.5", or None for other text."""
    if not (match := _TIME_PATTERN.fullmatch(text.strip())):
        return None
    parts = [float(part) for part in match[1].replace(",", ".").split(":")]
    if any(part >= 60 for part in parts[1:]):
        return None
    return float(sum(part * 60**power for power, part in enumerate(reversed(parts))))
