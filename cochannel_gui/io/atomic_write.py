"""Writes files atomically, so that an error or a killed process leaves the old ones intact."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cochannel_gui.errors import CochannelError


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` if the block exits without an exception."""
    target_path = path.resolve()
    temporary_path = target_path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        if target_path.exists() and not os.access(target_path, os.W_OK):
            raise PermissionError(0, "The file is read-only")
        temporary_path.touch(exist_ok=False)
        if target_path.is_file():
            shutil.copymode(target_path, temporary_path)
        yield temporary_path
        with temporary_path.open("rb+") as file:
            os.fsync(file.fileno())
        temporary_path.replace(target_path)
    except OSError as error:
        raise CochannelError(
            f"Cannot write {path}: {str(error.strerror or error).lower()}."
        ) from None
    finally:
        with suppress(OSError):
            temporary_path.unlink()
