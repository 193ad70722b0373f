import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call

from cochannel_gui.io.pitch.reader import read_pitch_tracks


@pytest.fixture
def praat_pitch(ground_truth):
    return parselmouth.Sound(ground_truth.sources[0].astype(float), 16000).to_pitch(0.01)


@pytest.mark.parametrize("command", ["Save as text file", "Save as short text file"])
def test_read_pitch_tracks_reads_selected_candidates_of_praat_pitch(tmp_path, praat_pitch, command):
    call(praat_pitch, command, str(tmp_path / "a.Pitch"))
    (track,) = read_pitch_tracks([tmp_path / "a.Pitch"], 400)
    expected = praat_pitch.selected_array["frequency"]
    assert np.count_nonzero(track) == np.count_nonzero(expected)
    assert track[track > 0].mean() == pytest.approx(expected[expected > 0].mean(), rel=0.005)


@pytest.mark.parametrize("semitones", [1, 2, 4])
def test_read_pitch_tracks_interpolates_stylized_pitch_tier_like_praat(
    tmp_path, praat_pitch, semitones
):
    tier = call(praat_pitch, "Down to PitchTier")
    call(tier, "Stylize", semitones, "Semitones")
    call(tier, "Save as text file", str(tmp_path / "a.PitchTier"))
    (track,) = read_pitch_tracks([tmp_path / "a.PitchTier"], 400)
    first_frame, *_, last_frame = np.flatnonzero(track)
    expected = [
        call(tier, "Get value at time", frame / 100) for frame in range(first_frame, last_frame + 1)
    ]
    np.testing.assert_allclose(track[first_frame : last_frame + 1], expected, rtol=1e-4)


def test_read_pitch_tracks_preserves_gaps_of_pitch_tier(tmp_path, ground_truth, praat_pitch):
    call(call(praat_pitch, "Down to PitchTier"), "Save as text file", str(tmp_path / "a.PitchTier"))
    track = read_pitch_tracks([tmp_path / "a.PitchTier"], ground_truth.recording.frame_count)[0]
    expected = praat_pitch.selected_array["frequency"]
    assert np.count_nonzero(track) == pytest.approx(np.count_nonzero(expected), rel=0.1)
    assert np.median(track[track > 0]) == pytest.approx(np.median(expected[expected > 0]), rel=0.02)
