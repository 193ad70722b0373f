import numpy as np
import pytest
import soundfile
import soxr

from cochannel_gui import CochannelError
from cochannel_gui.core.recording import Recording
from cochannel_gui.evaluation.metrics import compute_si_sdr, compute_snr
from cochannel_gui.io.audio.reader import _add_recordings, read_recording
from tests.media import encode_tracks


@pytest.mark.parametrize(
    ("gains", "expected_mixdown"),
    [
        ((1, 1), "channels 1, 2 of 2"),
        ((1, -1), "2 (inverted)"),
        ((0, 1), "channel 2 of 2"),
        ((0, 0, 1, 0, 0, 0, 0, 0, 0, -1), "3, 10 (inverted)"),
    ],
)
def test_read_recording_compensates_for_silent_and_inverted_channels(
    tmp_path, mixture, gains, expected_mixdown
):
    soundfile.write(tmp_path / "a.wav", np.outer(mixture, gains) + 0.05, 16000, "FLOAT")
    recording = read_recording(tmp_path / "a.wav")
    assert compute_snr(mixture, recording.samples) > 60
    assert expected_mixdown in recording.mixdown


def test_read_recording_averages_channels_or_selects_one(tmp_path, example_sources):
    first, second = example_sources["easy"]
    soundfile.write(tmp_path / "a.wav", np.column_stack([first, second]), 16000, "FLOAT")
    assert compute_snr((first + second) / 2, read_recording(tmp_path / "a.wav").samples) > 30
    assert compute_snr(second, read_recording(tmp_path / "a.wav", channel=2).samples) > 30
    with pytest.raises(CochannelError, match=r"a\.wav: .*channel.*\b3\b"):
        read_recording(tmp_path / "a.wav", channel=3)


def test_read_recording_notes_both_truncation_and_independent_channels(
    tmp_path, read_recording_bytes, example_sources
):
    soundfile.write(tmp_path / "a.wav", np.column_stack(example_sources["easy"]), 16000)
    data = (tmp_path / "a.wav").read_bytes()[:-9001]
    truncation_note, channel_note = read_recording_bytes(data).notes
    assert "cut short" in truncation_note
    assert "one talker each" in channel_note
    assert len(read_recording_bytes(data, channel=1).notes) == 1


def test_read_recording_selects_default_given_or_all_tracks(read_recording_bytes, example_sources):
    first, second = example_sources["easy"]
    data = encode_tracks("matroska", "flac", [first, second], 16000, default_index=1)
    recording = read_recording_bytes(data)
    assert compute_si_sdr(second, recording.samples) > 30
    assert "track 1 (Microphone 1), track 2 (Microphone 2). Using track 2" in recording.notes[0]
    assert compute_si_sdr(first, read_recording_bytes(data, track=1).samples) > 30
    assert compute_si_sdr(first + second, read_recording_bytes(data, track="all").samples) > 30
    with pytest.raises(CochannelError, match="audio track count, 2, got 3"):
        read_recording_bytes(data, track=3)


@pytest.mark.parametrize("sample_rate", [16000, 8000])
def test_add_recordings_sums_without_modifying_its_inputs(sample_rate):
    samples = np.random.default_rng(0).standard_normal(16000, np.float32)
    shorter = Recording(samples[:4000].copy(), 16000)
    longer = Recording(samples.copy(), sample_rate)
    expected = soxr.resample(samples, 8000, 16000) if sample_rate == 8000 else samples.copy()
    expected[:4000] += samples[:4000]
    assert np.array_equal(_add_recordings(shorter, longer).samples, expected)
    assert np.array_equal(longer.samples, samples)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"hello", "not audio"),
        (b"RIFF\x24\0\0\0WAVEfmt ", "not audio"),
        (None, "no such file"),
    ],
)
def test_read_recording_error_names_file_and_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.wav").write_bytes(content)
    with pytest.raises(CochannelError, match=rf"bad\.wav: .*{cause}"):
        read_recording(tmp_path / "bad.wav")


def test_read_recording_rejects_non_finite_samples(tmp_path, mixture):
    soundfile.write(tmp_path / "a.wav", np.r_[mixture, np.inf], 16000, "FLOAT")
    with pytest.raises(CochannelError, match=r"a\.wav: .*finite"):
        read_recording(tmp_path / "a.wav")
