import subprocess
import sys

import pytest

from tests.io.project.helpers import VERSION_1_PATH

SETUP_CODE = """
import os, resource, signal, sys
from pathlib import Path
from cochannel_gui.io.audio.writer import AudioOptions, SampleFormat, export_talkers
from cochannel_gui.io.labels.textgrid import format_separation_textgrid
from cochannel_gui.io.mask_arrays import export_masks
from cochannel_gui.io.project.reader import load_project
from cochannel_gui.io.project.writer import save_project
from cochannel_gui.io.text import write_text
from cochannel_gui.settings import Stage
project, path = load_project(Path(sys.argv[1])), Path(sys.argv[2])
"""
WRITE_STATEMENTS = {
    "project": "save_project(project, path)",
    "talkers": "export_talkers(project, AudioOptions(), [path, path.with_name('talker2')])",
    "flac": "export_talkers(project, AudioOptions(sample_format=SampleFormat.FLAC), [path])",
    "masks": "export_masks(project, Stage.REFINED, path)",
    "text": "write_text(path, format_separation_textgrid(project) * 99)",
}


def run_in_subprocess(path, code):
    """Create the file `path`, then run `code` with the variables `project` and `path`."""
    path.write_text("original")
    command = [sys.executable, "-c", SETUP_CODE + code, VERSION_1_PATH, path]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
@pytest.mark.parametrize("writer", WRITE_STATEMENTS)
def test_write_error_preserves_existing_file(tmp_path, writer):
    limit_code = "resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))\n"
    process = run_in_subprocess(tmp_path / "file", limit_code + WRITE_STATEMENTS[writer])
    assert "CochannelError: Cannot write" in process.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("file", "original")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_sigkill_during_save_project_preserves_existing_file(tmp_path):
    code = "save_project(project, path, check_cancelled=lambda: os.kill(os.getpid(), 9))"
    process = run_in_subprocess(tmp_path / "file", code)
    assert (process.returncode, (tmp_path / "file").read_text()) == (-9, "original")
