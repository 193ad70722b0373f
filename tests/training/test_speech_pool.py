"""Loading and resampling clean speech."""

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from cochannel_gui.auditory.filterbank import HOP_LENGTH, SAMPLE_RATE
from cochannel_gui.training.data.speech_pool import MAX_SPEED, SpeechPool, load_pool
from tests.training.synthetic_speech import TALKER_PITCHES_HERTZ, synthesize_talker


@pytest.mark.parametrize("speed", [0.8, 1.0, MAX_SPEED])
def test_draw_excerpts_scales_pitch_by_speed(speed):
    pitch = 150 + 50 * np.sin(2 * np.pi * np.arange(2 * SAMPLE_RATE) / SAMPLE_RATE)
    signal = np.sin(2 * np.pi * pitch.cumsum() / SAMPLE_RATE)
    pool = SpeechPool([synthesize_talker(100), (signal, pitch[::HOP_LENGTH])], torch.device("cpu"))
    # The excerpt is longer than the recording, so it wraps around.
    excerpts, excerpt_pitch = pool.draw_excerpts(torch.tensor([1]), torch.tensor([speed]), 300)
    excerpt = excerpts[0].numpy()
    indices = np.flatnonzero((excerpt[:-1] < 0) & (excerpt[1:] >= 0))
    crossings = indices + excerpt[indices] / (excerpt[indices] - excerpt[indices + 1])
    centers = (crossings[1:] + crossings[:-1]) / 2
    measured_pitch = np.interp(
        np.arange(300) * HOP_LENGTH, centers, SAMPLE_RATE / np.diff(crossings)
    )
    np.testing.assert_allclose(excerpt_pitch[0, 2:-2], measured_pitch[2:-2], rtol=0.003)


def test_draw_excerpts_does_not_interpolate_across_voicing_change():
    signal, pitch = synthesize_talker(100)
    pitch[::3] = 0
    pool = SpeechPool([(signal, pitch)], torch.device("cpu"))
    _, excerpt_pitch = pool.draw_excerpts(torch.tensor([0]), torch.tensor([1.25]), 50)
    assert excerpt_pitch.unique().tolist() == [0, 125]


def test_load_pool_computes_missing_reference_pitch(speech_directory):
    pytest.importorskip("parselmouth")
    (speech_directory.parent / "pitch" / "190.npy").unlink()
    pool = load_pool(sorted(speech_directory.iterdir()), torch.device("cpu"))
    np.testing.assert_allclose(pool.log_median_pitch.exp(), TALKER_PITCHES_HERTZ, rtol=0.01)


@pytest.mark.parametrize(
    ("pitch", "message"), [(np.ones(7), r"expected \(200,\)"), (np.zeros(200), "no voiced frames")]
)
def test_load_pool_rejects_invalid_reference_pitch(speech_directory, pitch, message):
    np.save(speech_directory.parent / "pitch" / "190.npy", pitch)
    with pytest.raises(ValueError, match=message):
        load_pool([speech_directory / "190"], torch.device("cpu"))
