import av
import numpy as np
import pytest
import soundfile

from cochannel_gui import CochannelError
from cochannel_gui.evaluation.metrics import compute_si_sdr, compute_snr
from cochannel_gui.io.audio.reader import read_recording
from tests.media import encode_tracks


@pytest.mark.parametrize(
    ("file_format", "subtype"),
    [
        ("WAV", "PCM_24"),
        ("WAV", "DOUBLE"),
        ("RF64", "FLOAT"),
        ("NIST", "PCM_16"),
        ("AIFF", "PCM_16"),
        ("FLAC", "PCM_16"),
        ("CAF", "ALAC_16"),
        ("WAV", "ULAW"),
    ],
)
def test_read_recording_detects_format_by_content(tmp_path, mixture, file_format, subtype):
    path = tmp_path / "录音 n°1: %d.mp3"
    soundfile.write(path, mixture, 16000, subtype, format=file_format)
    recording = read_recording(path)
    assert compute_snr(mixture, recording.samples) > 30
    assert not recording.notes


@pytest.mark.parametrize(
    ("name", "codec"), [("a.m4a", "aac"), ("a.webm", "libopus"), ("a.mp3", "mp3")]
)
def test_read_recording_decodes_lossy_codecs(tmp_path, mixture, name, codec):
    with av.open(str(tmp_path / name), "w") as container:
        stream = container.add_stream(codec, rate=48000, layout="mono")
        frame = av.AudioFrame.from_ndarray(mixture[None], "fltp", "mono")
        frame.sample_rate, frame.pts = 16000, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    recording = read_recording(tmp_path / name)
    assert compute_si_sdr(mixture[:30000], recording.analysis_samples[:30000]) > 10
    assert not recording.notes


@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "FLOAT"])
def test_read_recording_decodes_big_endian_wav(tmp_path, long_mixture, subtype):
    soundfile.write(tmp_path / "a.wav", long_mixture, 16000, subtype, "BIG")
    recording = read_recording(tmp_path / "a.wav")
    assert compute_snr(long_mixture - long_mixture.mean(), recording.samples) > 50
    assert not recording.notes


@pytest.mark.parametrize("rates", [(44100, 22050), (16000, 44100)])
def test_read_recording_uses_higher_rate_after_rate_change(
    read_recording_bytes, long_mixture, rates
):
    recording = read_recording_bytes(
        b"".join(encode_tracks("mp3", "mp3", [long_mixture], rate) for rate in rates)
    )
    assert (recording.sample_rate, recording.notes) == (44100, ())
    assert recording.duration_seconds == pytest.approx(2 * len(long_mixture) / 16000, abs=0.25)


@pytest.mark.parametrize("channel", [None, 2])
def test_read_recording_decodes_channel_count_change(read_recording_bytes, long_mixture, channel):
    signals = (long_mixture, np.stack([long_mixture, long_mixture]))
    parts = (encode_tracks("adts", "aac", [signal]) for signal in signals)
    recording = read_recording_bytes(b"".join(parts), channel=channel)
    assert recording.duration_seconds == pytest.approx(2 * len(long_mixture) / 16000, abs=0.15)
    first, second = np.array_split(recording.analysis_samples, 2)
    assert [first.std(), second.std()] == pytest.approx([long_mixture.std()] * 2, rel=0.1)


def test_read_recording_error_names_unsupported_codec(read_recording_bytes, mixture_path):
    data = mixture_path.read_bytes()
    with pytest.raises(CochannelError, match="40-bit PCM"):
        read_recording_bytes(data[:32] + b"\x05\x00\x28\x00" + data[36:])


def test_read_recording_rejects_headerless_audio(tmp_path, long_mixture):
    soundfile.write(tmp_path / "call.ul", long_mixture, 8000, "ULAW", format="RAW")
    with pytest.raises(CochannelError, match="no sample rate"):
        read_recording(tmp_path / "call.ul")


def test_read_recording_rejects_ffconcat_playlist(mixture_path):
    playlist = mixture_path.with_name("list.wav")
    playlist.write_text("ffconcat version 1.0\nfile mixture.wav\n")
    with pytest.raises(CochannelError, match="not audio"):
        read_recording(playlist)


def test_read_recording_rejects_overlong_file_before_decoding(mixture_path, monkeypatch):
    monkeypatch.setattr("cochannel_gui.core.recording.MAX_DURATION_HOURS", 0)
    with pytest.raises(CochannelError, match=r"\bhours\b"):
        read_recording(mixture_path, check_cancelled=lambda: pytest.fail("decoded"))


def test_read_recording_ignores_overestimated_duration(
    read_recording_bytes, long_mixture, monkeypatch
):
    # FFmpeg estimates the duration from the first frames, which are silent and so small.
    data = encode_tracks(
        "adts", "aac", [np.concatenate([np.zeros(160000, np.float32), long_mixture])]
    )
    monkeypatch.setattr("cochannel_gui.core.recording.MAX_DURATION_HOURS", 30 / 3600)
    assert read_recording_bytes(data).duration_seconds == pytest.approx(
        10 + len(long_mixture) / 16000, abs=0.1
    )
    monkeypatch.setattr("cochannel_gui.core.recording.MAX_DURATION_HOURS", 15 / 3600)
    with pytest.raises(CochannelError, match=r"\bhours\b"):
        read_recording_bytes(data)
