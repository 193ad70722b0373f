"""Opens the window for a benchmark, through the tests' driver."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from tests.ui.driver import Driver


@contextmanager
def open_window() -> Iterator[tuple[Driver, Path]]:
    """Yield the driver of a new window, and the temporary directory of its preferences.

    The caller closes the window.
    """
    application = QApplication([])
    with tempfile.TemporaryDirectory() as directory, pytest.MonkeyPatch.context() as monkeypatch:
        yield Driver(Path(directory), monkeypatch), Path(directory)
    application.quit()
