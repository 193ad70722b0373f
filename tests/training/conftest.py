"""Fixtures for the training tests.

Each test module skips itself without torch. This module cannot, so it imports torch in fixtures.
"""

import numpy as np
import pytest
import soundfile

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from tests.training.synthetic_speech import FRAME_COUNT, TALKER_PITCHES_HERTZ, synthesize_talker


@pytest.fixture(autouse=True)
def reduce_data_sizes(monkeypatch):
    for name, value in {
        "tasks.pitch._FRAME_COUNT": FRAME_COUNT,
        "tasks.voice_batches._FRAME_COUNT": FRAME_COUNT,
        "tasks.separator._FRAME_COUNT": FRAME_COUNT,
        "tasks.separator._VALIDATION_FRAME_COUNT": FRAME_COUNT,
        "loader._VALIDATION_BATCH_COUNT": 1,
    }.items():
        monkeypatch.setattr(f"cochannel_gui.training.{name}", value)


@pytest.fixture(autouse=True)
def seed_torch():
    import torch

    torch.set_num_threads(1)
    torch.manual_seed(0)


@pytest.fixture(scope="module")
def pool():
    """A speech pool of four synthetic talkers."""
    import torch

    from cochannel_gui.training.data.speech_pool import SpeechPool

    return SpeechPool(map(synthesize_talker, TALKER_PITCHES_HERTZ), torch.device("cpu"))


@pytest.fixture
def speech_directory(tmp_path):
    """Four talkers with pitch files, of which two are for validation."""
    (tmp_path / "pitch").mkdir()
    (tmp_path / "validation.txt").write_text("130\n240\n")
    for fundamental in TALKER_PITCHES_HERTZ:
        signal, pitch = synthesize_talker(fundamental)
        talker_directory = tmp_path / "speech" / str(fundamental)
        talker_directory.mkdir(parents=True)
        soundfile.write(talker_directory / "utterance.wav", signal / 10, SAMPLE_RATE)
        np.save(tmp_path / "pitch" / f"{fundamental}.npy", pitch)
    return tmp_path / "speech"
