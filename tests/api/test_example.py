import subprocess
import sys
from pathlib import Path

SCRIPT_PATH = Path(__file__).parents[2] / "examples" / "every_stage.py"
OUTPUT_NAMES = {"talker1.wav", "talker2.wav", "stages.png", "example.cochannel"}


def run_script(directory, *arguments):
    command = [sys.executable, SCRIPT_PATH, *arguments]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True)


def test_example_needs_no_file_and_keeps_earlier_outputs(tmp_path):
    process = run_script(tmp_path)
    assert (process.returncode, process.stderr) == (0, "")
    assert "Pitch alone: J = " in process.stdout
    assert {path.name for path in (tmp_path / "example-output").iterdir()} == OUTPUT_NAMES
    assert "must be a new or empty directory" in run_script(tmp_path).stderr


def test_example_separates_a_file(tmp_path, mixture_path):
    assert run_script(tmp_path, mixture_path, "--out", "out").returncode == 0
    assert {path.name for path in (tmp_path / "out").iterdir()} == OUTPUT_NAMES
