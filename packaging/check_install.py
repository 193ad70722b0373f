"""Checks an installed cochannel-gui: the command line and the window each separate an example."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"

from PySide6.QtWidgets import QApplication

from cochannel_gui.io.examples import list_examples
from cochannel_gui.ui.main_window import MainWindow

TIMEOUT_SECONDS = 120


def check_command_line() -> None:
    """Mix the first example's sources, and separate them again."""
    command = Path(sys.executable).with_name("cochannel")
    source_paths = list_examples()[0].source_paths
    with tempfile.TemporaryDirectory() as directory:
        subprocess.run([command, "mix", *source_paths, "--out", "set"], cwd=directory, check=True)
        subprocess.run([command, "separate", "set", "--out", "out"], cwd=directory, check=True)
        result = json.loads(next(Path(directory).glob("out/*/result.json")).read_text())
        assert result["talker_count"] == 2


def check_window() -> None:
    """Start the tour, wait for the scores of its example, and open the laboratory."""
    application = QApplication([])
    window = MainWindow()
    window.show()
    window.start_tour()
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (scores := window.context.score_model.scores):
        assert time.monotonic() < deadline, window.context.notices.texts
        application.processEvents()
        time.sleep(0.01)
    assert scores.actual.min() > 8
    window.open_laboratory()
    assert window.laboratory and window.laboratory.model.stimulus.samples.any()
    window.context.tasks.shut_down(10)
    window.close()


if __name__ == "__main__":
    check_command_line()
    check_window()
    print("The installed command line and window both work.")
