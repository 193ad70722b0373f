import runpy
import sys

import pytest

from benchmarks import entry_point


@pytest.mark.parametrize(
    "name",
    [
        "corrections",
        "diarization",
        "laboratory_speed",
        "quality",
        "reproduce",
        "scores",
        "speed",
        "validation",
        "yardstick",
    ],
)
@pytest.mark.filterwarnings("ignore:.*found in sys.modules:RuntimeWarning")
def test_benchmark_runs_as_a_module(name, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [name, "--help"])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_module(f"benchmarks.{name}", run_name="__main__")
    assert capsys.readouterr().out.startswith("usage:")


def test_run_main_exits_with_the_error_message(tmp_path, capsys):
    with pytest.raises(SystemExit, match="missing: No such file"):
        entry_point.run_main((tmp_path / "missing").read_text)
