"""The user-facing exception, and the formatting of error messages."""

import re
from collections.abc import Callable

# Receives a non-fatal message for the user.
type NoteCallback = Callable[[str], object]


class CochannelError(Exception):
    """Invalid input, or another error that the user can correct. The message names the cause."""


def escape_undecodable(text: str) -> str:
    """Percent-encode a file name's non-UTF-8 bytes, which Python decodes as surrogates."""
    return re.sub("[\udc80-\udcff]", lambda match: f"%{ord(match[0]) - 0xDC00:02X}", text)


def format_error(error: BaseException) -> str:
    """Return a user-facing message for an exception of any type."""
    if isinstance(error, CochannelError):
        message = str(error)
    elif isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif isinstance(error, MemoryError):
        message = "There is not enough memory for this recording."
    else:
        message = f"Unexpected error: {type(error).__name__}: {error}"
    return escape_undecodable(message)
