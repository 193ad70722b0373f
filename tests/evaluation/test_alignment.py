import numpy as np
import pytest

from cochannel_gui.evaluation.alignment import align_estimates
from cochannel_gui.evaluation.metrics import compute_snr


@pytest.fixture
def outputs(example_sources):
    """Two imperfect outputs that add up to the mixture."""
    first, second = example_sources["easy"]
    return np.stack([0.8 * first + 0.1 * second, 0.2 * first + 0.9 * second])


@pytest.mark.parametrize("gains", [(1, 1), (-1, 1), (1e-6, -32768), (0.5, 0.5)])
@pytest.mark.parametrize("delay", [0, 1, 1105, -3])
def test_align_estimates_restores_gain_polarity_and_timing(outputs, gains, delay):
    padded = np.pad(outputs, ((0, 0), (max(delay, 0), 7)))[:, max(-delay, 0) :]
    waveforms, notes = align_estimates(padded * np.array(gains)[:, None], outputs.sum(axis=0))
    assert min(map(compute_snr, outputs, waveforms, strict=True)) > 60
    assert notes == [f"Removed a delay of {delay / 16:.2f} ms."] * bool(delay)


def test_align_estimates_splits_identical_outputs_equally(outputs):
    mixture = outputs.sum(axis=0)
    waveforms, notes = align_estimates([mixture, -3 * mixture + 1e-3 * outputs[0]], mixture)
    assert min(compute_snr(mixture / 2, waveform) for waveform in waveforms) > 40
    assert notes == []


def test_align_estimates_keeps_an_output_that_the_other_contains(example_sources):
    first, second = example_sources["easy"]
    waveforms, _ = align_estimates([first + second, -5 * second], first + second)
    assert compute_snr(second, waveforms[1]) > 20


def test_align_estimates_keeps_a_silent_output(outputs):
    mixture = outputs.sum(axis=0)
    waveforms, notes = align_estimates([np.zeros_like(mixture), 2 * mixture], mixture)
    assert not waveforms[0].any() and compute_snr(mixture, waveforms[1]) > 60
    assert notes == []


@pytest.mark.parametrize("gain", [0, 1])
def test_align_estimates_notes_silent_or_unrelated_outputs(outputs, example_sources, gain):
    unrelated = gain * np.array(example_sources["same-sex"])[:, ::-1]
    waveforms, (note,) = align_estimates(unrelated, outputs.sum(axis=0))
    assert np.isfinite(waveforms).all() and "do not match this mixture" in note
