import numpy as np
import pytest
from pystoi import stoi

from cochannel_gui.evaluation import intelligibility
from cochannel_gui.evaluation.intelligibility import compute_stoi


def test_compute_stoi_equals_library_at_any_gain(example_sources):
    source, interferer = example_sources["easy"]
    expected = stoi(source, source + interferer, 16000)
    assert 0.4 < expected < 0.95
    assert compute_stoi(source, -0.01 * (source + interferer)) == pytest.approx(expected, abs=1e-6)
    assert compute_stoi(source, np.zeros_like(source)) == 0


@pytest.mark.parametrize(
    ("speech_length", "silence_length"), [(1, 0), (400, 0), (6500, 0), (3000, 16000), (0, 16000)]
)
def test_compute_stoi_is_undefined_without_enough_speech(speech_length, silence_length, recwarn):
    source = np.pad(np.random.default_rng(0).normal(size=speech_length), (0, silence_length))
    assert compute_stoi(source, source) is None
    assert not recwarn


def test_compute_stoi_ignores_blocks_without_speech(example_sources, monkeypatch):
    source, interferer = example_sources["easy"]
    monkeypatch.setattr(intelligibility, "_MAX_BLOCK_SAMPLES", len(source))
    noise_floor = np.random.default_rng(0).normal(0, 1e-5, len(source))
    long_source = np.concatenate([source, noise_floor, source])
    estimate = np.concatenate([source + interferer, interferer, source])
    expected = stoi(long_source, estimate, 16000)
    assert compute_stoi(long_source, estimate) == pytest.approx(expected, abs=0.02)
