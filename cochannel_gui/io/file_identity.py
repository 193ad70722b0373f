"""Detects whether a file has changed, and whether two paths lead to one file."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

FileVersion = tuple[int, int, bytes]  # size, modification time in ns, and the last bytes
_TAIL_BYTES = 4096


def compute_file_hash(path: Path) -> str:
    """Return the first 32 hexadecimal digits of the file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def is_same_file(path: Path, other_path: Path | None) -> bool:
    """Return whether both paths exist and lead to one file."""
    with suppress(OSError):
        return other_path is not None and path.samefile(other_path)
    return False


def read_file_version(path: Path) -> FileVersion | None:
    """Return a value that changes when the file does, or None if it cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        status = os.fstat(file.fileno())
        # Timestamps can be coarse. The end of a ZIP archive contains its members' checksums.
        file.seek(max(status.st_size - _TAIL_BYTES, 0))
        return status.st_size, status.st_mtime_ns, file.read()
    return None
