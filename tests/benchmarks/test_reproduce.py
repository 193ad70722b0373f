import os
import re
from pathlib import Path

import pytest

from benchmarks import reproduce
from benchmarks.librispeech_sets import SET_DESIGNS, SetDesign
from cochannel_gui.errors import CochannelError

FINGERPRINT = "f0908329da00"  # of the quick sets with seed 0, on every machine


def run_reproduce(capsys, *arguments):
    reproduce.main(["--quick", *map(str, arguments)])
    return capsys.readouterr().out


def parse_rows(report):
    """Return the cells of each table row by its first cell."""
    rows = (line[2:-2].split(" | ") for line in report.splitlines() if line.startswith("| "))
    return {title: cells for title, *cells in rows}


def read_files(directory):
    return {path.relative_to(directory): path.read_bytes() for path in directory.rglob("*.flac")}


@pytest.fixture
def small_designs(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # avoids the start-up of worker processes
    monkeypatch.setitem(SET_DESIGNS, "libri", SetDesign(3, 2, 2, has_turns=False))
    monkeypatch.setitem(SET_DESIGNS, "long", SetDesign(4, 1, 1, has_turns=False))
    monkeypatch.setitem(SET_DESIGNS, "talk", SetDesign(6, 1, 1, has_turns=True))


def test_sets_do_not_depend_on_directory_order(corpus_directory, tmp_path, capsys, monkeypatch):
    report = run_reproduce(capsys, corpus_directory, "--only", "sets", "--out", tmp_path / "a")
    assert f"4 talkers of test-clean, with seed 0. Their fingerprint is `{FINGERPRINT}`" in report
    glob = Path.glob
    monkeypatch.setattr(Path, "glob", lambda *args, **kwargs: list(glob(*args, **kwargs))[::-1])
    run_reproduce(capsys, corpus_directory, "--only", "sets", "--out", tmp_path / "b")
    assert len(read_files(tmp_path / "a")) == 3 * (8 + 2 + 2)
    assert read_files(tmp_path / "a") == read_files(tmp_path / "b")


def test_quality_table_scores_each_set_and_variant(corpus_directory, small_designs, capsys):
    rows = parse_rows(run_reproduce(capsys, corpus_directory, "--only", "quality"))
    variants = ["libri, `--features gfcc`", "libri, `--preset published`"]
    assert list(rows) == ["Set", "libri", "long", "talk", *variants]
    mixture_count, same_sex, different_sex, both, worst, *_ = rows["libri"]
    mean, _ = map(float, re.fullmatch(r"(\S+) ± (\S+)", both).groups())
    assert mixture_count == "2"
    assert mean == pytest.approx((float(same_sex) + float(different_sex)) / 2, abs=0.1)
    assert float(worst) == min(float(same_sex), float(different_sex))
    assert mean > 3
    assert rows[variants[1]] != rows["libri"]


@pytest.mark.skipif(os.name != "posix", reason="requires the resource module")
def test_speed_table_has_the_requested_lengths(corpus_directory, small_designs, capsys):
    options = "--only", "speed", "--seconds", 1, 2, "--interfaces", "cli"
    report = run_reproduce(capsys, corpus_directory, *options)
    rows = parse_rows(report)
    assert "on libri, 6 s of audio" in report
    assert rows["Command line"] == ["1 s", "2 s"]
    assert len(rows["Yardsticks"]) == 2
    assert "Python" not in rows


def test_training_subset_requires_the_option(corpus_directory, tmp_path, small_designs, capsys):
    table_path = corpus_directory / "SPEAKERS.TXT"
    table_path.write_bytes(table_path.read_bytes().replace(b"test-clean", b"test-other"))
    arguments = corpus_directory, "--only", "sets", "--out", tmp_path / "sets"
    with pytest.raises(CochannelError, match="trained on talkers of test-other"):
        run_reproduce(capsys, *arguments)
    report = run_reproduce(capsys, *arguments, "--allow-training-talkers")
    assert "**The models may have been trained on talkers of test-other" in report


def test_nonempty_output_directory_is_rejected(corpus_directory, capsys):
    with pytest.raises(CochannelError, match="--out must be a new or empty directory"):
        run_reproduce(capsys, corpus_directory, "--out", corpus_directory)
