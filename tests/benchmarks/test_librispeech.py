import shutil
from pathlib import Path

import pytest

from benchmarks.librispeech import list_talkers
from cochannel_gui.errors import CochannelError


def test_root_selects_test_clean(corpus_directory):
    talkers = list_talkers(corpus_directory)
    assert [talker[:3] for talker in talkers] == [
        ("1089", "M", "test-clean"),
        ("121", "F", "test-clean"),
        ("61", "M", "test-clean"),
        ("7", "F", "test-clean"),
    ]
    assert list_talkers(corpus_directory / "test-clean") == talkers
    assert list_talkers(corpus_directory.parent) == talkers


def test_speaker_table_is_found_from_the_current_directory(corpus_directory, monkeypatch):
    monkeypatch.chdir(corpus_directory / "test-clean")
    assert len(list_talkers(Path())) == 4


def test_hidden_files_are_ignored(corpus_directory):
    expected = list_talkers(corpus_directory)
    (corpus_directory / "test-clean/7/9/._7-9-0000.flac").write_bytes(b"metadata")
    assert list_talkers(corpus_directory) == expected


def test_root_without_test_clean_is_rejected(corpus_directory):
    shutil.rmtree(corpus_directory / "test-clean")
    with pytest.raises(CochannelError, match="contains neither test-clean"):
        list_talkers(corpus_directory)


def test_missing_speaker_table_is_rejected(corpus_directory):
    (corpus_directory / "SPEAKERS.TXT").unlink()
    with pytest.raises(CochannelError, match=r"SPEAKERS\.TXT.* must be in or beside"):
        list_talkers(corpus_directory)


@pytest.mark.parametrize(
    ("text", "message"),
    [("; comment\n7,F,test-clean", "line 2 must be"), ("7 | F | test-clean", "talker 1089")],
)
def test_invalid_speaker_table_is_rejected(corpus_directory, text, message):
    (corpus_directory / "SPEAKERS.TXT").write_text(text)
    with pytest.raises(CochannelError, match=message):
        list_talkers(corpus_directory)
