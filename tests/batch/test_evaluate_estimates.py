import shutil

import numpy as np
import pytest
import soundfile
import soxr

from cochannel_gui.batch import evaluate
from cochannel_gui.batch.runner import WorkerOptions
from cochannel_gui.evaluation.comparison import MEASURES
from cochannel_gui.io.datasets import read_dataset
from cochannel_gui.io.estimates import find_systems
from cochannel_gui.io.output_directory import OutputDirectory
from cochannel_gui.settings import Settings
from tests.batch.helpers import read_csv, run_cli


@pytest.fixture
def evaluate_systems(dataset_directory, tmp_path):
    """A function that evaluates "easy" with the systems in the named directories of `tmp_path`."""
    (dataset_directory / "mix" / "same-sex.flac").unlink()

    def run_evaluation(*names):
        mixtures = read_dataset(dataset_directory)
        systems = find_systems([(name, tmp_path / name) for name in names], mixtures, print)
        job = evaluate.create_evaluate_job(OutputDirectory(tmp_path / "out"), Settings())
        (row,) = evaluate.evaluate_mixtures(mixtures, job, WorkerOptions(1), print, systems)
        return row

    return run_evaluation


def write_outputs(directory, outputs, sample_rate=16000, suffix=".wav", subtype="FLOAT"):
    for number, output in enumerate(outputs, 1):
        (directory / f"s{number}").mkdir(parents=True, exist_ok=True)
        soundfile.write(directory / f"s{number}" / f"easy{suffix}", output, sample_rate, subtype)


def test_earlier_run_scores_as_ours_in_any_form(evaluate_systems, dataset_directory, tmp_path):
    assert run_cli("separate", dataset_directory, "--out", tmp_path / "same") == 0
    first, second = (soundfile.read(tmp_path / f"same/easy/talker{n}.wav")[0] for n in (1, 2))
    write_outputs(tmp_path / "scaled", (-1000 * second[:-5], 0.001 * np.pad(first, (0, 200))))
    resampled = [soxr.resample(np.c_[x, x] / 2, 16000, 44100) for x in (second, first)]
    write_outputs(tmp_path / "stereo", resampled, 44100, ".flac", "PCM_16")
    write_outputs(tmp_path / "late", [np.pad(x, (256, 0)) for x in (first, second)])
    names = ("same", "scaled", "stereo", "late")
    row = evaluate_systems(*names)
    (csv_row,) = read_csv(tmp_path / "out" / "per_mixture.csv")
    for measure in MEASURES:
        actual = [float(csv_row[f"{name}_{measure.name}"]) for name in names]
        tolerance = 0.1 if measure.unit else 0.002
        assert actual == pytest.approx([row[measure.get_key()]] * 4, abs=tolerance)
        assert actual[0] == pytest.approx(row[measure.get_key()], abs=1e-3)
    assert row["notes"] == "late: Removed a delay of 16.00 ms."


def test_changed_estimates_are_scored_again_without_analysis(
    evaluate_systems, tmp_path, example_sources, monkeypatch
):
    first, second = example_sources["easy"]
    evaluate_systems()
    monkeypatch.delattr(evaluate, "score_mixture")
    write_outputs(tmp_path / "x", (first + 0.1 * second, second + 0.1 * first))
    assert evaluate_systems("x")["x_si_sdri"] == pytest.approx(20, abs=0.5)
    write_outputs(tmp_path / "x", (first + 0.01 * second, second + 0.01 * first))
    row = evaluate_systems("x")
    assert row["x_si_sdri"] == pytest.approx(40, abs=0.5)
    monkeypatch.delattr(evaluate, "read_recording")
    assert evaluate_systems("x") == row
    tables = [read_csv(p) for p in sorted(tmp_path.glob("out/earlier-*/per_mixture.csv"))]
    assert [round(float(table[0].get("x_si_sdri", 0))) for table in tables] == [0, 20]


def test_invalid_estimates_get_notes_and_leave_other_scores(
    evaluate_systems, tmp_path, example_sources
):
    sources = np.array(example_sources["easy"])
    write_outputs(tmp_path / "short", sources[:, :16000])
    write_outputs(tmp_path / "nan", np.c_[sources[:, 1:], [np.nan, 0]])
    write_outputs(tmp_path / "silent", 0 * sources)
    write_outputs(tmp_path / "narrow", soxr.resample(sources.T, 16000, 8000).T, 8000)
    shutil.copytree(tmp_path / "narrow", tmp_path / "=&$_$話")
    row = evaluate_systems("short", "nan", "silent", "narrow", "=&$_$話")
    assert "error" not in row and "short_snr" not in row and "nan_snr" not in row
    assert row["silent_snr"] == row["silent_stoi"] == 0
    for text in ("short: easy.wav must be as long", "not finite", "are silent", "above 4000 Hz"):
        assert text in row["notes"]
    (csv_row,) = read_csv(tmp_path / "out" / "per_mixture.csv")
    assert csv_row["short_snr"] == "" and csv_row["'=&$_$話_snr"] == csv_row["narrow_snr"]
    html = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "These means are of different mixtures" in html
    assert "=&amp;$_$話</text>" in html and "=&$" not in html


def test_estimates_option_reports_missing_outputs_first(
    dataset_directory, tmp_path, example_sources, capsys
):
    write_outputs(tmp_path / "x=1", example_sources["easy"])
    command = ("evaluate", dataset_directory, "--out", tmp_path / "out", "--jobs", 1)
    option = ("--estimates", f"x={tmp_path / 'x=1'}")
    assert run_cli(*command, *option, *option) == 1
    assert "“x” twice" in capsys.readouterr().err and not (tmp_path / "out").exists()
    with pytest.raises(SystemExit):
        run_cli(*command, "--estimates", tmp_path / "x")
    assert "must be NAME=DIR" in capsys.readouterr().err
    assert run_cli(*command, *option) == 1
    assert "1 of 2 mixtures: same-sex" in capsys.readouterr().err.splitlines()[0]
    rows = read_csv(tmp_path / "out" / "per_mixture.csv")
    assert [bool(row["x_snr"]) for row in rows] == [True, False]
    (dataset_directory / "mix" / "same-sex.flac").unlink()
    assert run_cli(*command, *option) == 0
