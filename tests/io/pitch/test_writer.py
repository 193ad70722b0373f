from dataclasses import replace

import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call

from cochannel_gui import CochannelError
from cochannel_gui.edits.range_edits import RangeAssignment, assign_ranges
from cochannel_gui.io.pitch.reader import read_pitch_tracks
from cochannel_gui.io.pitch.writer import build_talker_pitch, format_pitch_table, format_pitch_tier
from cochannel_gui.io.text import write_text
from cochannel_gui.tandem.lock_state import LockState


@pytest.mark.parametrize("format_pitch", [format_pitch_tier, format_pitch_table])
@pytest.mark.parametrize("talker_index", [0, 1])
def test_exported_pitch_imports_to_same_values(tmp_path, conversation, format_pitch, talker_index):
    is_voiced = build_talker_pitch(conversation.separation, talker_index) > 0
    frame = np.convolve(is_voiced, np.ones(9), "same").argmax()
    one_frame_gap = RangeAssignment(frame / 100, (frame + 1) / 100, LockState.DISCARDED)
    project = assign_ranges(conversation.separation, [one_frame_gap])
    expected = build_talker_pitch(project, talker_index)
    assert (expected[frame - 1 : frame + 2] > 0).tolist() == [True, False, True]
    write_text(tmp_path / "pitch", format_pitch(project, talker_index))
    assert np.array_equal(read_pitch_tracks([tmp_path / "pitch"], len(expected)), [expected])


def test_format_pitch_tier_matches_praat_pitch_of_clean_source(tmp_path, separation, ground_truth):
    write_text(tmp_path / "a.PitchTier", format_pitch_tier(separation, 0))
    tier = parselmouth.read(str(tmp_path / "a.PitchTier"))
    times, pitch = call(call(tier, "Down to TableOfReal", "Hertz"), "To Matrix").values.T
    assert len(times) == np.count_nonzero(build_talker_pitch(separation, 0))
    errors = []
    for source in ground_truth.sources:
        reference = parselmouth.Sound(source.astype(float), 16000).to_pitch(0.01)
        expected = [reference.get_value_at_time(time) for time in times]
        errors.append(np.nanmedian(abs(pitch / expected - 1)))
    assert min(errors) < 0.01


def test_format_pitch_table_has_row_for_each_frame(separation):
    header, first_row, *rows = format_pitch_table(separation, 0).splitlines()
    assert (header, first_row) == ("time,f0", "0.00,")
    assert len(rows) + 1 == separation.recording.frame_count


@pytest.mark.parametrize(
    ("state", "expected"),
    [(LockState.DISCARDED, [False, False]), (LockState.SECOND_TALKER, [False, True])],
)
def test_build_talker_pitch_omits_streams_that_range_silences(separation, state, expected):
    section = separation.sections[0]
    section = replace(section, range_states=np.full(section.frame_count, state, np.int8))
    project = replace(separation, sections=(section,))
    assert [build_talker_pitch(project, index).any() for index in (0, 1)] == expected


@pytest.mark.parametrize("format_pitch", [format_pitch_tier, format_pitch_table])
@pytest.mark.parametrize("talker_index", [0, 1])
def test_file_of_talker_without_pitch_is_skipped(tmp_path, separation, format_pitch, talker_index):
    project = assign_ranges(separation, [RangeAssignment(0, 99, LockState(talker_index))])
    paths, notes = [tmp_path / "0", tmp_path / "1"], []
    for index, path in enumerate(paths):
        write_text(path, format_pitch(project, index))
    expected = build_talker_pitch(project, talker_index)
    assert np.array_equal(read_pitch_tracks(paths, len(expected), notes.append), [expected])
    assert notes == [f"{1 - talker_index}: skipped, since it contains no pitch."]
    with pytest.raises(CochannelError, match="contains no pitch"):
        read_pitch_tracks([paths[1 - talker_index]], len(expected))
