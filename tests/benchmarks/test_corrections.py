import sys

from benchmarks import corrections


def test_recording_may_have_fewer_doubtful_ranges_than_corrections(
    dataset_directory, monkeypatch, capsys
):
    monkeypatch.setattr(sys, "argv", ["corrections", str(dataset_directory)])
    monkeypatch.setattr(corrections, "find_unvisited_range", lambda *_: None)
    corrections.main()
    (row,) = (line for line in capsys.readouterr().out.splitlines() if line.startswith("| Mean"))
    initial_score, *corrected_scores, _ = row.split("|")[2:-1]
    assert corrected_scores == [initial_score] * 3
