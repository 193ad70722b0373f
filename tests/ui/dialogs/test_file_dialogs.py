import sys
from fnmatch import fnmatchcase

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="only GTK matches case-sensitively")
def test_open_dialog_filter_matches_any_letter_case(empty_window):
    empty_window.open_file("")
    patterns = empty_window.name_filters.partition("(")[2].partition(")")[0].split()
    for name in ("ZOOM0001.WAV", "a.Flac", "clip.AVI", "work.cochannel"):
        assert any(fnmatchcase(name, pattern) for pattern in patterns)
