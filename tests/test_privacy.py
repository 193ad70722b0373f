"""No entry point starts ONNX Runtime's telemetry, which would write to the home directory."""

import os
import subprocess
import sys

import pytest

PROGRAMS = {
    "api": """
import soundfile, cochannel_gui
assert cochannel_gui.separate(*soundfile.read("set/mix/easy.flac")).talker_count == 2
""",
    "command line": """
from cochannel_gui.cli import main
assert main(["separate", "set", "--out", "out", "--jobs", "1"]) == 0
""",
    "batch workers": """
from cochannel_gui.cli import main
assert main(["separate", "set", "--out", "out", "--jobs", "2"]) == 0
""",
    "window": """
import time
from pathlib import Path
from PySide6.QtWidgets import QApplication
from cochannel_gui.ui.main_window import MainWindow
application, window = QApplication([]), MainWindow()
window.controllers.project.open_file(Path("set/mix/easy.flac"))
while not window.context.document.is_editable:
    application.processEvents()
    time.sleep(0.01)
window.context.tasks.shut_down(60)
window.close()
""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_no_telemetry_files_are_written(dataset_directory, tmp_path, name):
    home = tmp_path / "home"
    home.mkdir()
    # ONNX Runtime disables telemetry by itself under CI variables, so few variables are passed on.
    inherited_names = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "QT_QPA_PLATFORM")
    environment = {key: os.environ[key] for key in inherited_names if key in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(home))
    command = [sys.executable, "-c", PROGRAMS[name]]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, timeout=300)
    written_paths = [str(path.relative_to(home)) for path in home.rglob("*")]
    assert [path for path in written_paths if "microsoft" in path.lower()] == []
