from dataclasses import replace

import numpy as np
import pytest
import soundfile

from cochannel_gui.errors import CochannelError
from cochannel_gui.io.audio.writer import AudioOptions, SampleFormat, export_talkers
from cochannel_gui.pipeline import waveforms
from cochannel_gui.pipeline.waveforms import iter_talker_blocks
from cochannel_gui.settings import Stage


def render_whole_recording(separation):
    return np.hstack(list(iter_talker_blocks(separation, Stage.REFINED)))


def read_talkers(paths):
    return np.vstack([soundfile.read(path, always_2d=True)[0].T for path in paths])


def test_float_files_equal_rendered_blocks(conversation, tmp_path):
    paths = [tmp_path / "1.wav", tmp_path / "2.wav"]
    assert export_talkers(conversation.separation, AudioOptions(), paths) == 1
    assert np.array_equal(read_talkers(paths), render_whole_recording(conversation.separation))


@pytest.mark.parametrize("sample_format", SampleFormat)
@pytest.mark.parametrize("file_count", [1, 2])
def test_sample_range_is_written_at_unit_gain(separation, tmp_path, sample_format, file_count):
    paths = [tmp_path / f"{index}{sample_format.suffix}" for index in range(file_count)]
    options = AudioOptions(sample_format=sample_format, sample_range=range(8001, 20003))
    assert export_talkers(separation, options, paths) == 1
    expected = render_whole_recording(separation)[:, 8001:20003]
    assert np.allclose(read_talkers(paths), expected, atol=2**-15)
    info = soundfile.info(paths[0])
    assert f".{info.format.lower()}" == sample_format.suffix
    assert info.subtype == ("PCM_16" if sample_format.is_integer else "FLOAT")


@pytest.mark.parametrize("sample_format", SampleFormat)
def test_only_integer_formats_get_common_gain(separation, tmp_path, monkeypatch, sample_format):
    talkers = np.zeros((2, len(separation.recording.samples)), np.float32)
    talkers[0, 5], talkers[1, -5] = 0.5, -4  # the peak is in the last block
    monkeypatch.setattr(waveforms, "_BLOCK_SECONDS", 1)
    monkeypatch.setattr(
        waveforms, "render_talkers", lambda _, __, start, stop: talkers[:, start:stop]
    )
    paths = [tmp_path / "1", tmp_path / "2"]
    gain = export_talkers(separation, AudioOptions(sample_format=sample_format), paths)
    assert gain == pytest.approx(0.25 if sample_format.is_integer else 1, rel=1e-4)
    assert np.allclose(read_talkers(paths), gain * talkers, atol=2**-16)


@pytest.mark.parametrize("sample_rate", [2000, 65535, 65536, 96001, 352800, 655350, 655360, 768000])
def test_flac_rate_check_agrees_with_libsndfile(separation, tmp_path, sample_rate):
    try:
        soundfile.write(tmp_path / "probe.flac", np.zeros(100), sample_rate)
    except soundfile.LibsndfileError:
        recording = replace(separation.recording, sample_rate=sample_rate)
        options, path = AudioOptions(sample_format=SampleFormat.FLAC), tmp_path / "out.flac"
        with pytest.raises(CochannelError, match=f"cannot store a sample rate of {sample_rate} Hz"):
            export_talkers(replace(separation, recording=recording), options, [path])
        assert not path.exists()
    else:
        SampleFormat.FLAC.check_sample_rate(sample_rate)
