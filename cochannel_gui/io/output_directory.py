"""The directory that a batch writes into."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from cochannel_gui.errors import CochannelError
from cochannel_gui.io.atomic_write import atomic_write
from cochannel_gui.io.file_identity import compute_file_hash
from cochannel_gui.io.text import encode_text

MANIFEST_NAME = ".cochannel-written"
TABLE_NAME = "results.csv"
RESULT_FILE_NAME = "result.json"
TALKER_FILE_NAMES = ("talker1.wav", "talker2.wav")


def read_saved_result(directory: Path) -> dict[str, Any]:
    """Return the contents of result.json in `directory`, or {} if it is missing or invalid."""
    try:
        return dict(json.loads((directory / RESULT_FILE_NAME).read_bytes()))
    except OSError, ValueError, TypeError:
        return {}


class OutputDirectory:
    """A directory in which only unmodified outputs are replaced, unless `overwrite` is true."""

    def __init__(self, path: Path, overwrite: bool = False) -> None:
        self.path = path.absolute()
        self.overwrite = overwrite
        self._manifest_path = self.path / MANIFEST_NAME  # a checksum of each file written

    def _is_in_manifest(self, path: Path) -> bool:
        if not self._manifest_path.exists():
            return False
        return compute_file_hash(path) in self._manifest_path.read_text(errors="replace")

    def is_user_file(self, path: Path) -> bool:
        """Return whether `path` is a file that a user created or modified."""
        return path.exists() and not self._is_in_manifest(path)

    def check_replaceable(self, *names: str) -> None:
        """Raise `CochannelError` if one of `names` is a file that a user created or modified."""
        for path in (self.path / name for name in names):
            if not self.overwrite and self.is_user_file(path):
                raise CochannelError(
                    f"{path} exists and its checksum is not in {MANIFEST_NAME}. "
                    "Choose another output directory, or pass --overwrite."
                )

    def acquire_lock(self) -> AbstractContextManager[object]:
        """Return a lock that excludes other runs while this one rewrites a shared file."""
        from filelock import FileLock

        return FileLock(self.path / ".cochannel-lock")

    @contextmanager
    def write_atomically(self, name: str) -> Iterator[Path]:
        """Yield a temporary path, then add its checksum to the manifest and rename it to `name`."""
        self.check_replaceable(name)
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(self.path / name) as temporary_path:
            yield temporary_path
            with self._manifest_path.open("a") as manifest:
                manifest.write(compute_file_hash(temporary_path) + "\n")

    def write_bytes(self, name: str, data: bytes) -> None:
        """Write `data` atomically to the relative path `name`."""
        with self.write_atomically(name) as temporary_path:
            temporary_path.write_bytes(data)

    def write_text(self, name: str, text: str) -> None:
        """Write `text` atomically to the relative path `name`, in UTF-8."""
        self.write_bytes(name, encode_text(text))
