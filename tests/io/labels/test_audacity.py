import pytest

from cochannel_gui.core.annotations import Annotation
from cochannel_gui.io.labels.audacity import format_audacity_labels
from tests.io.text_helpers import ANNOTATIONS, parse_annotations, read_annotations

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_read_tiers_accepts_common_encodings_and_line_endings(tmp_path, encoding, newline):
    text = "0,500000\t1,000000\tcafé, “so”\n\\\t100.0\t2000.0\n\n1.25\t1.25\tpoint \n"
    (tmp_path / "a.txt").write_bytes(text.replace("\n", newline).encode(encoding))
    assert read_annotations(tmp_path / "a.txt") == ANNOTATIONS


@pytest.mark.parametrize("word", ["é", "Jürgen", "señor", "£5", "€", "naïve façade"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_read_tiers_detects_encoding_of_short_accented_text(tmp_path, word, encoding):
    (tmp_path / "a.txt").write_bytes(f"1\t2\t{word}\n".encode(encoding))
    assert read_annotations(tmp_path / "a.txt")[0].text == word


@pytest.mark.parametrize(
    "line",
    [
        '"0.5"\t"1"\t"two words"',
        "0,5;1;two words\n;;",
        "0.5,1,two words",
        "0.5, 1, two words",
        '# exported\n"0.5","1.0","two words"',
        "0.5 1 two words",
    ],
)
def test_parse_tiers_accepts_spreadsheet_quoting_and_delimiters(line):
    assert parse_annotations(line) == (Annotation(0.5, 1, "two words"),)


def test_format_audacity_labels_replaces_tabs_in_talker_names(named_separation):
    lines = format_audacity_labels(named_separation).splitlines()
    assert {line.count("\t") for line in lines} == {2}
