"""Expands ~ in paths that no shell has expanded."""

from contextlib import suppress
from pathlib import Path


def expand_home_directory(text: str) -> Path:
    """Return `text` as a path, with a leading ~ or ~user replaced by the home directory."""
    with suppress(RuntimeError):  # for an unknown user, "~name" is an ordinary name
        return Path(text).expanduser()
    return Path(text)
