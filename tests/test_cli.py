import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from cochannel_gui import separate
from cochannel_gui.evaluation.metrics import compute_snr
from tests.batch.helpers import read_results_table, run_cli


def test_separate_command_matches_api(mixture_path, tmp_path):
    options = ("--lambda", 0.7, "--a", -0.2, "--seed", 4)
    assert run_cli("separate", mixture_path, "--out", tmp_path, *options) == 0
    expected = separate(*soundfile.read(mixture_path), lam=0.7, a=-0.2, seed=4)
    for number, talker in enumerate(expected.talkers, 1):
        path = tmp_path / "mixture" / f"talker{number}.wav"
        assert (soundfile.info(path).subtype, soundfile.info(path).samplerate) == ("FLOAT", 16000)
        assert compute_snr(talker, soundfile.read(path)[0]) > 50
    result = json.loads((tmp_path / "mixture" / "result.json").read_text())
    assert result["streams"] == expected.streams
    assert result["best_fitness"] == pytest.approx(expected.best_fitness, abs=1e-3)
    assert result["settings"]["lambda"] == 0.7


def test_separate_command_options_override_the_preset(mixture_path, tmp_path):
    options = ("--population", 4, "--crossover", 0, "--mutation", 0, "--preset", "published")
    assert run_cli("separate", mixture_path, "--out", tmp_path, *options) == 0
    result = json.loads((tmp_path / "mixture" / "result.json").read_text())
    expected = {"stage": "unvoiced", "features": "gfcc", "population": 4, "local-search": False}
    assert expected.items() <= result["settings"].items()
    best_fitness = result["best_fitness"]
    assert (len(best_fitness), max(best_fitness)) == (50, pytest.approx(best_fitness[0]))
    full_result = separate(*soundfile.read(mixture_path), preset="published")
    assert best_fitness[-1] < full_result.best_fitness[-1]
    assert run_cli("separate", mixture_path, "--out", tmp_path, "--local-search", *options) == 0
    result = json.loads((tmp_path / "mixture" / "result.json").read_text())
    assert result["best_fitness"][-1] > best_fitness[0]


def test_separate_command_reports_invalid_file_and_continues(mixture_path, tmp_path, capsys):
    input_directory, output_directory = tmp_path / "in", tmp_path / "out"
    input_directory.mkdir()
    for number in range(10):
        shutil.copy(mixture_path, input_directory / f"{number}.wav")
    (input_directory / "3.wav").write_text("invalid")
    (input_directory / "._4.wav").write_text("macOS metadata")
    options = ("--out", output_directory, "--jobs", 2, "--seed", 7)
    assert run_cli("separate", input_directory, *options) == 1
    rows = read_results_table(output_directory)
    assert [row["name"] for row in rows if row["error"]] == ["3"]
    assert [row["seed"] for row in rows if row["streams"]] == ["7"] * 9
    assert "3.wav: it is not audio" in capsys.readouterr().err
    assert not (output_directory / "3").exists()


def test_separate_command_reports_silence_and_writes_silent_output(tmp_path, capsys):
    soundfile.write(tmp_path / "silence.wav", np.zeros(8000), 8000)
    assert run_cli("separate", tmp_path / "silence.wav", "--out", tmp_path) == 0
    assert "no speech" in capsys.readouterr().err
    assert not soundfile.read(tmp_path / "silence" / "talker1.wav")[0].any()


@pytest.mark.parametrize(
    ("option", "value", "expected_message"),
    [
        ("--jobs", "0", "--jobs: must be from 1 to 4096, got 0"),
        ("--jobs", "many", "--jobs: invalid int value: 'many'"),
        ("--lambda", "half", "--lambda: must be a number, got 'half'"),
        ("--track", "0", "--track: must be an integer from 1, or all, got '0'"),
        ("--export", "rttm,elan", "--export: must be one or more of textgrid,rttm,"),
        ("--shortest-pause", "-1", "--shortest-pause: must be from 0.0 to 10.0, got -1"),
        ("--features", "mfcc", "--features: invalid choice: 'mfcc'"),
    ],
)
def test_main_rejects_invalid_option_value(tmp_path, capsys, option, value, expected_message):
    with pytest.raises(SystemExit, match="2"):
        run_cli("separate", tmp_path, "--out", tmp_path, option, value)
    assert expected_message in capsys.readouterr().err


def test_importing_cli_does_not_load_numpy():
    # NumPy reads the thread limits when it loads, and `main` sets them.
    program = "import sys, cochannel_gui.cli; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)
