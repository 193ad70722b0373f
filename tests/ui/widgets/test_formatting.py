import pytest

from cochannel_gui.ui.widgets.formatting import format_clock_time, format_time, parse_time


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.25", 1.25),
        ("1,25", 1.25),
        (" .5 s ", 0.5),
        ("90", 90),
        ("1:01.25", 61.25),
        ("1:02:03.5", 3723.5),
        (format_time(3723.5, 3), 3723.5),
    ],
)
def test_parse_time_reads_seconds_minutes_and_hours(text, expected):
    assert parse_time(text) == expected


@pytest.mark.parametrize(
    "text", ["", "abc", "-1", "1:60", "1:60:00", "1.5:00", "1:2:3:4", "1.2.3", "1:", "nan", "1e3"]
)
def test_parse_time_rejects_other_text(text):
    assert parse_time(text) is None


@pytest.mark.parametrize(
    ("seconds", "max_seconds", "expected"),
    [(1.25, 3, "00:01.250"), (59.9996, 90, "01:00.000"), (61.25, 3600, "0:01:01.250")],
)
def test_clock_time_has_fixed_width(seconds, max_seconds, expected):
    assert format_clock_time(seconds, max_seconds) == expected
