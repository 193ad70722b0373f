import csv

from cochannel_gui.io.stream_table import format_stream_table
from tests.io.text_helpers import TALKER_NAMES


def test_format_stream_table_escapes_formula_in_talker_name(named_separation):
    lines = format_stream_table(named_separation).lstrip("\ufeff").splitlines()
    assert {row["name"] for row in csv.DictReader(lines)} == {
        "'" + TALKER_NAMES[0],
        TALKER_NAMES[1],
    }
