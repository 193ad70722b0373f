import csv
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cochannel_gui import CochannelError
from cochannel_gui.io.labels.audacity import format_audacity_labels
from cochannel_gui.io.labels.reader import read_tiers
from cochannel_gui.io.labels.textgrid import format_separation_textgrid
from cochannel_gui.io.pitch.reader import parse_pitch_tracks, read_pitch_tracks
from tests.io.text_helpers import parse_annotations

PITCH_TIER = 'File type = "ooTextFile"\nObject class = "PitchTier"\n0\n1\n2\n0.1\n100\n0.11\n120\n'


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"ooBinaryFile\x08TextGrid\0\0", "Save as text file"),
        (b'"Praat chronological TextGrid text file"\n', "Save as text file"),
        (b"EST_File Track\nDataType binary\nEST_Header_End\n\0\0", "run REAPER with -a"),
        (b"0.1\t0.2\t\0\0", "not a text file"),
    ],
)
def test_label_and_pitch_readers_name_unsupported_format(tmp_path, content, cause):
    path = tmp_path / "a.txt"
    path.write_bytes(content)
    with pytest.raises(CochannelError, match=cause):
        read_tiers(path)
    with pytest.raises(CochannelError, match=cause):
        read_pitch_tracks([path], 20)


@settings(max_examples=300)
@given(
    st.sampled_from([0, 1, 2, 3]),
    st.integers(0, 400),
    st.integers(0, 30),
    st.text('0123456789.,;"\t\n e-=!na', max_size=12),
)
def test_parsers_return_valid_result_or_expected_error_for_corrupt_text(
    separation, format_index, offset, deleted_length, inserted_text
):
    text = [
        format_separation_textgrid(separation),
        format_audacity_labels(separation),
        PITCH_TIER,
        "time,f0\n0.1,100\n0.2,120\n",
    ][format_index]
    offset %= len(text)
    text = text[:offset] + inserted_text + text[offset + deleted_length :]
    with suppress(CochannelError, csv.Error):
        assert all(annotation.start <= annotation.end for annotation in parse_annotations(text))
    with suppress(CochannelError, csv.Error):
        assert all(np.isfinite(track).all() for track in parse_pitch_tracks(text)[0])
