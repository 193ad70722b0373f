from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

from cochannel_gui.core.recording import Recording
from cochannel_gui.errors import CochannelError
from cochannel_gui.evaluation.metrics import compute_snr
from cochannel_gui.io.system_outputs import guess_system_name, read_system_outputs


def test_files_may_differ_in_rate_format_and_length(ground_truth, tmp_path):
    first, second = ground_truth.sources
    paths = [tmp_path / "a.flac", tmp_path / "b.wav"]
    soundfile.write(paths[0], np.pad(soxr.resample(first, 16000, 44100), (0, 300)), 44100)
    soundfile.write(paths[1], second[:-7], 16000, "FLOAT")
    waveforms, notes = read_system_outputs(paths, ground_truth.recording)
    assert min(map(compute_snr, ground_truth.sources, waveforms, strict=True)) > 25 and not notes


def test_one_file_holds_an_output_in_each_channel(ground_truth, tmp_path):
    soundfile.write(tmp_path / "both.wav", np.transpose(ground_truth.sources), 16000, "FLOAT")
    waveforms, notes = read_system_outputs([tmp_path / "both.wav"], ground_truth.recording)
    assert np.allclose(waveforms, ground_truth.sources, atol=1e-5) and not notes


@pytest.mark.parametrize(
    ("file_count", "channel_count", "sample_count", "message"),
    [
        (1, 1, 16000, "a.wav must have two channels to hold both outputs, got 1"),
        (1, 3, 16000, "got 3"),
        (3, 1, 16000, "got 3 files"),
        (2, 1, 16000, "Expected two different outputs, got a.wav twice"),
        (2, 1, 8000, "a.wav must be as long as mix.wav, 1.00 s, got 0.50 s"),
    ],
)
def test_wrong_shapes_are_rejected(tmp_path, file_count, channel_count, sample_count, message):
    soundfile.write(tmp_path / "a.wav", np.zeros((sample_count, channel_count)), 16000)
    recording = Recording(np.zeros(16000, np.float32), 16000, "mix.wav")
    with pytest.raises(CochannelError, match=message):
        read_system_outputs([tmp_path / "a.wav"] * file_count, recording)


@pytest.mark.parametrize(
    "names",
    [
        ["tasnet/mix/talker1.wav", "tasnet/mix/talker2.wav"],
        ["tasnet/s1/mix.wav", "tasnet/s2/mix.wav"],
        ["tasnet/mix.flac"],
        ["results/tasnet.wav"],
    ],
)
def test_system_name_skips_the_mixture_and_the_outputs(names):
    recording = Recording(np.zeros(1, np.float32), 16000, "mix.wav")
    assert guess_system_name(list(map(Path, names)), recording) == "tasnet"
