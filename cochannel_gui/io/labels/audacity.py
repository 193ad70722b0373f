"""Reads and writes Audacity's label format."""

import re
from collections.abc import Iterator

from cochannel_gui.core.annotations import Annotation, list_annotations
from cochannel_gui.core.separation import Separation
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.csv_table import COMMENT_PATTERN
from cochannel_gui.io.labels.speech_intervals import find_speech_intervals
from cochannel_gui.io.text import parse_number

_TIME_REGEX = r'"?([-+\d.,eE]+)"?'
_LINE_PATTERNS = (  # commas are delimiters only if there is no other
    re.compile(rf"{_TIME_REGEX}(?<!,)[\s;]+{_TIME_REGEX}(?:[\s;](.*))?"),
    re.compile(r'"?([-+\d.eE]+)"?,\s*"?([-+\d.eE]+)"?(?:,(.*))?'),
)
_ESCAPED_CELL_PATTERN = re.compile(r'"(?:[^"]|"")*(?:""|[,;\t])(?:[^"]|"")*"')


def _parse_line(line: str, line_number: int) -> Annotation:
    matches = (pattern.fullmatch(line.strip()) for pattern in _LINE_PATTERNS)
    if not (match := next(filter(None, matches), None)):
        raise CochannelError(f"line {line_number} must start with two times, got “{line[:40]}”")
    start, end, text = map(str.strip, match.groups(""))
    # Spreadsheets quote every cell, or those that contain a quote or a delimiter.
    if line.startswith('"') or _ESCAPED_CELL_PATTERN.fullmatch(text):
        text = text.removeprefix('"').removesuffix('"').replace('""', '"')
    return Annotation(parse_number(start), parse_number(end), text)


def parse_audacity_labels(text: str) -> Iterator[Annotation]:
    """Yield an annotation for each line with a start and an end in seconds, and optional text."""
    for line_number, line in enumerate(text.split("\n"), 1):
        # A line that starts with a backslash gives the frequency range of the label above.
        is_frequency_range = line.lstrip(' "').startswith("\\")
        if line.strip(' \t,;"') and not is_frequency_range and not COMMENT_PATTERN.match(line):
            yield _parse_line(line, line_number)


def format_audacity_labels(separation: Separation) -> str:
    """Return a line for each voiced interval of either talker and each annotation, by time."""
    intervals = [*find_speech_intervals(separation, 0), *find_speech_intervals(separation, 1)]
    annotations = sorted(intervals + list_annotations(separation.tiers))
    return "".join(
        f"{start:.6f}\t{end:.6f}\t{' '.join(text.split())}\n" for start, end, text in annotations
    )
