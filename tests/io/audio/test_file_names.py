import pytest
from hypothesis import given
from hypothesis import strategies as st
from pathvalidate import is_valid_filename

from cochannel_gui.io.audio.file_names import build_file_names


@pytest.mark.parametrize(
    ("talker_names", "expected_labels"),
    [
        (("Talker 1", "Talker 2"), ("talker1", "talker2")),
        (("Ana", "Talker 2"), ("Ana", "talker2")),
        (("Ana", "Ana"), ("Ana-1", "Ana-2")),
        (("Ana", "ANA"), ("Ana-1", "ANA-2")),
        (("\u00e9", "e\u0301"), ("\u00e9-1", "e\u0301-2")),
        (("talker2", "Talker 2"), ("talker2-1", "talker2-2")),
        (("a/b", "a:b"), ("a_b-1", "a_b-2")),
        (("李明", " "), ("李明", "talker2")),
    ],
)
def test_mono_files_are_named_after_talkers(talker_names, expected_labels):
    expected_names = [f"take-{label}.wav" for label in expected_labels]
    assert build_file_names("take", talker_names, ".wav", is_stereo=False) == expected_names


@given(
    st.text(min_size=1), st.tuples(st.text(), st.text()), st.sampled_from([1, 99]), st.booleans()
)
def test_file_names_are_valid_and_distinct(stem, talker_names, repeat_count, is_stereo):
    talker_names = [name * repeat_count for name in talker_names]
    names = build_file_names(stem * repeat_count, talker_names, ".flac", is_stereo)
    assert len({name.casefold() for name in names}) == (1 if is_stereo else 2)
    assert all(is_valid_filename(name) and len(name.encode()) <= 255 for name in names)
