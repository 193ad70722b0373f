import numpy as np
import pytest
import soundfile

from benchmarks.librispeech import list_talkers
from benchmarks.librispeech_sets import SET_DESIGNS, draw_mixtures
from cochannel_gui.errors import CochannelError


def draw_set(corpus_directory, name, mixture_count=4, seed=0):
    talkers = list_talkers(corpus_directory)
    return list(draw_mixtures(talkers, SET_DESIGNS[name], mixture_count, seed))


@pytest.mark.parametrize(("name", "duration_seconds"), [("libri", 3), ("long", 15), ("talk", 40)])
def test_mixtures_are_at_0_db_and_balanced_by_sex(corpus_directory, name, duration_seconds):
    mixtures = draw_set(corpus_directory, name)
    assert [row["sex1"] + row["sex2"] for row, _ in mixtures] == ["MM", "MF", "FF", "FM"]
    for row, (first, second) in mixtures:
        assert row["talker1"] != row["talker2"]
        assert len(first) == len(second) == duration_seconds * 16000
        assert first @ first == pytest.approx(second @ second)


def test_conversations_have_turns_that_partly_overlap(corpus_directory):
    for _, sources in draw_set(corpus_directory, "talk"):
        is_active = np.array(sources) != 0
        assert 0.05 < is_active.all(axis=0).mean() < 0.4
        assert is_active.mean(axis=1).min() > 0.3


def test_metadata_locates_the_excerpt(corpus_directory):
    row, (source, _) = draw_set(corpus_directory, "libri", 1)[0]
    name, start = row["excerpts1"].split("@")
    (path,) = corpus_directory.rglob(f"{name}.flac")
    expected, _ = soundfile.read(path, len(source), int(start))
    assert np.corrcoef(source, expected)[0, 1] > 0.99


def test_smaller_set_is_a_prefix_and_another_seed_differs(corpus_directory):
    def list_rows(*arguments):
        return [row for row, _ in draw_set(corpus_directory, "libri", *arguments)]

    assert list_rows(2) == list_rows(4)[:2]
    assert list_rows(2, 1) != list_rows(2)


def test_talker_with_too_little_speech_is_reported(corpus_directory):
    (corpus_directory / "test-clean/61/9/61-9-0002.flac").unlink()
    with pytest.raises(CochannelError, match=r"2 talkers of sex M with at least 15 s.*found 1"):
        draw_set(corpus_directory, "long")


def test_undecodable_utterance_is_reported(corpus_directory):
    (corpus_directory / "test-clean/61/9/61-9-0002.flac").write_bytes(b"not audio")
    with pytest.raises(CochannelError, match=r"Cannot read .*61-9-0002\.flac"):
        draw_set(corpus_directory, "libri")


def test_other_sample_rate_is_reported(corpus_directory):
    soundfile.write(corpus_directory / "test-clean/61/9/61-9-0002.flac", np.zeros(80), 8000)
    with pytest.raises(CochannelError, match="at 16000 Hz, got 1 at 8000 Hz"):
        draw_set(corpus_directory, "libri")
