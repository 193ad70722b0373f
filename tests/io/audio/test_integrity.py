import numpy as np
import pytest
import soundfile
from scipy.signal import correlate

from cochannel_gui.evaluation.metrics import compute_snr
from cochannel_gui.io.audio.reader import read_recording
from tests.media import encode_tracks


def measure_lag_seconds(expected, actual):
    """Return the delay in `actual` of one second near the end of `expected`."""
    start = len(expected) - 24000
    return (correlate(actual, expected[start:-8000], "valid").argmax() - start) / 16000


@pytest.mark.parametrize(
    ("format_name", "codec"),
    [("webm", "libopus"), ("matroska", "flac"), ("mp4", "aac"), ("mpegts", "mp2")],
)
@pytest.mark.parametrize("gap_end", [1.1, 3])
def test_read_recording_fills_dropped_packets_with_silence(
    read_recording_bytes, long_mixture, format_name, codec, gap_end
):
    intact = read_recording_bytes(encode_tracks(format_name, codec, [long_mixture]))
    recording = read_recording_bytes(
        encode_tracks(format_name, codec, [long_mixture], dropped_range=(1, gap_end))
    )
    assert not intact.notes
    if format_name != "mpegts" or gap_end > 2:  # MPEG-TS omits most timestamps
        lag_seconds = measure_lag_seconds(intact.analysis_samples, recording.analysis_samples)
        assert lag_seconds == pytest.approx(0, abs=0.003)
        assert "gaps or damage at 1." in recording.notes[0]
    assert gap_end < 2 or not recording.samples[round(1.4 * 48000) : round(2.8 * 48000)].any()


@pytest.mark.parametrize(
    ("format_name", "codec", "tolerance"),
    [
        ("mp3", "mp3", 0.003),
        ("ac3", "ac3", 0.003),
        ("flac", "flac", 0.003),
        ("ogg", "libopus", 0.003),
        ("mp4", "aac", 0.003),
        ("avi", "mp3", 0.003),
        ("adts", "aac", 0.1),  # variable bit rate, and no stated length
    ],
)
@pytest.mark.parametrize("is_zeroed", [True, False])
def test_read_recording_fills_corrupt_bytes_with_silence(
    read_recording_bytes, long_mixture, format_name, codec, tolerance, is_zeroed
):
    data = encode_tracks(format_name, codec, [long_mixture])
    start, size = len(data) // 3, len(data) // 12
    damage = bytes(size) if is_zeroed else np.random.default_rng(0).bytes(size)
    intact = read_recording_bytes(data)
    recording = read_recording_bytes(data[:start] + damage + data[start + size :])
    assert not intact.notes
    lag_seconds = measure_lag_seconds(intact.analysis_samples, recording.analysis_samples)
    assert lag_seconds == pytest.approx(0, abs=tolerance)
    assert "gaps or damage" in recording.notes[0]
    assert recording.peak <= 2


def test_read_recording_preserves_start_delay_of_track(read_recording_bytes, long_mixture):
    data = encode_tracks("matroska", "flac", [long_mixture, long_mixture], start_seconds=(0, 0.5))
    recording = read_recording_bytes(data, track=2)
    assert measure_lag_seconds(long_mixture, recording.analysis_samples) == pytest.approx(0.5)


@pytest.mark.parametrize("length", [b"\xff\xff\xff\xff", b"\0\0\0\0"])
def test_read_recording_accepts_wav_without_stated_length(mixture_path, mixture, length):
    data = mixture_path.read_bytes()
    mixture_path.write_bytes(data[:4] + length + data[8:40] + length + data[44:])
    recording = read_recording(mixture_path)
    assert (len(recording.samples), recording.notes) == (len(mixture), ())


@pytest.mark.parametrize("suffix", [".wav", ".flac", ".aiff"])
def test_read_recording_reads_truncated_lossless_file_with_note(tmp_path, mixture, suffix):
    path = (tmp_path / "truncated").with_suffix(suffix)
    soundfile.write(path, mixture, 16000)
    path.write_bytes(path.read_bytes()[:30001])
    recording = read_recording(path)
    assert compute_snr(mixture[:10000], recording.samples[:10000]) > 30
    assert "cut short" in recording.notes[0]


@pytest.mark.parametrize(
    ("format_name", "codec"),
    [("mp3", "mp3"), ("ogg", "libopus"), ("webm", "libopus"), ("adts", "aac"), ("flv", "aac")],
)
def test_read_recording_reads_truncated_lossy_file_with_note(
    read_recording_bytes, long_mixture, format_name, codec
):
    data = encode_tracks(format_name, codec, [long_mixture])
    recording = read_recording_bytes(data[: len(data) // 2])
    assert 4 < recording.duration_seconds < 8
    assert [("cut short" in note) for note in recording.notes] == [True]


def test_read_recording_notes_wav_truncated_at_packet_boundary(read_recording_bytes, mixture_path):
    assert "cut short" in read_recording_bytes(mixture_path.read_bytes()[: 44 + 2**15]).notes[0]
