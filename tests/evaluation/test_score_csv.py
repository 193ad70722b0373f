import pytest

from cochannel_gui.evaluation.comparison import SNR
from cochannel_gui.evaluation.score_csv import format_per_mixture_csv, read_per_mixture_csv


@pytest.mark.parametrize("prefix", ["", "sep=,\nA title\n"])
def test_read_per_mixture_csv_reads_failed_rows_and_notes_with_delimiters(tmp_path, prefix):
    scored_row = {"input": "/b.wav", SNR.get_key(): -1.5, "input_digest": "0a"}
    rows = [{"input": "/a.wav", "error": "one, two"}, scored_row | {"notes": "one; two"}]
    (path := tmp_path / "per_mixture.csv").write_text(prefix + format_per_mixture_csv(rows, ["x"]))
    assert read_per_mixture_csv(path) == [{"input": "/a.wav"}, scored_row]
