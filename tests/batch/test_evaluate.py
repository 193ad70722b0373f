import re

import pytest

from cochannel_gui.settings import Stage
from tests.batch.helpers import create_speech_directory, read_csv, run_cli


def test_evaluate_mixtures_writes_tables_and_report(
    dataset_directory, tmp_path, ground_truth, separation
):
    speech_directory = create_speech_directory(tmp_path / "talkers")
    command = ("evaluate", dataset_directory, "--out", tmp_path / "out", "--jobs", 1)
    assert run_cli(*command, "--enrol", speech_directory, "--background", speech_directory) == 0
    rows = {
        (row["measure"], row["streams"], row["method"]): row
        for row in read_csv(tmp_path / "out" / "tables.csv")
    }
    means = {key: float(row["Both"]) for key, row in rows.items()}
    assert len(rows) == 3 * 2 * 3 + 3
    assert means["overall", "ISS", "ISG"] > means["voiced", "ISS", "ISG"]
    assert means["voiced", "ISS", "ISG"] > means["voiced", "ESS", "ISG"]
    assert means["voiced", "ISS", "ISG"] >= means["voiced", "ISS", "BM"] > 5
    expected = ground_truth.compute_scores(separation, Stage.REFINED)[0].mean()
    actual = float(rows["refined_si_sdri", "ESS", "Proposed"]["DG"])
    assert actual == pytest.approx(expected, abs=0.2)
    html = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert all(text in html for text in ("<svg", "our own front", "23.0", "same-sex"))


def test_evaluate_mixtures_accepts_librimix_layout_and_reports_omissions(
    dataset_directory, tmp_path, capsys
):
    mixture_directory = (dataset_directory / "mix").rename(dataset_directory / "mix_clean")
    (dataset_directory / "mixtures.csv").unlink()
    (mixture_directory / "same-sex.flac").rename(mixture_directory / "a&b.flac")
    assert run_cli("evaluate", dataset_directory, "--out", tmp_path / "out", "--jobs", 1) == 1
    captured = capsys.readouterr()
    assert "BM rows are left out" in captured.out
    assert "needs two clean sources" in captured.err
    rows = read_csv(tmp_path / "out" / "tables.csv")
    assert {(row["SG"], row["method"]) for row in rows} == {("", "Proposed"), ("", "ISG")}
    assert "a&amp;b" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_evaluate_mixtures_archives_different_evaluation(dataset_directory, tmp_path, capsys):
    output_directory = tmp_path / "out"
    command = ("evaluate", dataset_directory, "--out", output_directory, "--jobs", 1)
    assert run_cli(*command) == 0
    initial_content = (output_directory / "tables.csv").read_bytes()
    (dataset_directory / "mix" / "easy.flac").unlink()
    for _ in range(2):
        assert run_cli(*command) == 0
    assert [path.name for path in output_directory.glob("earlier-*")] == ["earlier-1"]
    assert (output_directory / "earlier-1" / "tables.csv").read_bytes() == initial_content
    assert (output_directory / "tables.csv").read_bytes() != initial_content
    assert "earlier-1" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "expected_penalty"),
    [((), ["-0.15", "20"]), (("--preset", "published", "--b", 7), ["-0.3", "7"])],
)
def test_evaluate_reports_the_penalty_of_each_row(
    dataset_directory, tmp_path, options, expected_penalty
):
    (dataset_directory / "mix" / "same-sex.flac").unlink()
    assert run_cli("evaluate", dataset_directory, "--out", tmp_path, "--jobs", 1, *options) == 0
    html = (tmp_path / "report.html").read_text("utf-8")
    rows = [re.findall(r"<td[^>]*>([^<]*)", row)[:4] for row in html.split("<tr>")]
    assert rows.count(["ESS", "Proposed", *expected_penalty]) == 6
    assert rows.count(["ISS", "Proposed", "-10", "0.5"]) == 3
    assert rows.count(["ISS", "ISG", "–", "–"]) == 3
    assert ["Unvoiced rule", "published", "published"] in [row[:3] for row in rows]
