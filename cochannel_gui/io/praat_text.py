"""Tokenizes Praat's text and short text formats."""

import re

from cochannel_gui.errors import CochannelError
from cochannel_gui.io.text import parse_number

# A quoted string, a comment, or a number.
_TOKEN_PATTERN = re.compile(r'"((?:[^"]|"")*)"|![^\n]*|(?<![^\s=])([-+.\d][^\s"]*)')
_STRING_GROUP = 1
_NUMBER_GROUP = 2


def is_praat_text(text: str) -> bool:
    """Whether `text` starts with the header of Praat's text or short text format."""
    return "ooTextFile" in text.lstrip()[:40]


def check_praat_signature(text: str) -> None:
    """Raise `CochannelError` if `text` is in Praat's binary or chronological format."""
    if text.lstrip().startswith(("ooBinaryFile", '"Praat chronological')):
        raise CochannelError("in Praat, use “Save as text file” or “Save as short text file”")


def quote_string(text: str) -> str:
    """Return `text` as a Praat string literal."""
    return '"' + text.replace('"', '""') + '"'


def list_header_lines(class_name: str, start: float, end: float) -> list[str]:
    """Return the first lines of a text file of an object from `start` to `end` in seconds."""
    header = ['File type = "ooTextFile"', f'Object class = "{class_name}"', ""]
    return [*header, f"xmin = {start}", f"xmax = {end}"]


class PraatReader:
    """Reads the strings and numbers of a Praat text file. Like Praat, it ignores all other text."""

    def __init__(self, text: str, *class_names: str) -> None:
        """Read the header, whose object class must be one of `class_names`."""
        self._tokens = (match for match in _TOKEN_PATTERN.finditer(text) if match.lastindex)
        self.read_string()  # the file type
        self.class_name = self.read_string().partition(" ")[0]
        if self.class_name not in class_names:
            raise CochannelError(
                f"expected a Praat {' or '.join(class_names)}, got a {self.class_name[:40]}"
            )
        self.read_number()  # the start time
        self.read_number()  # the end time

    def _read_token(self, group: int) -> str:
        token = next(self._tokens, None)
        if token is None or token.lastindex != group:
            expected = "a string" if group == _STRING_GROUP else "a number"
            actual = "the end of the file" if token is None else f"“{token[0][:40]}”"
            raise CochannelError(f"expected {expected}, got {actual}; save it again from Praat")
        return token[group]

    def read_string(self) -> str:
        """Read the next token, which must be a string."""
        return self._read_token(_STRING_GROUP).replace('""', '"')

    def read_number(self) -> float:
        """Read the next token, which must be a number."""
        return parse_number(self._read_token(_NUMBER_GROUP))

    def read_range(self) -> range:
        """Read an element count, and return the indices of the elements."""
        return range(int(self.read_number()))
