"""The batches and metrics of the three tasks."""

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.tandem.contours import Contour
from cochannel_gui.tandem.features import PITCH_BIN_FREQUENCIES
from cochannel_gui.training.__main__ import TASKS
from cochannel_gui.training.data.mixture_sampler import generate_clean_mixtures
from cochannel_gui.training.tasks.pitch import PitchTask
from cochannel_gui.training.tasks.separator import SeparatorTask, compute_si_sdr
from tests.training.synthetic_speech import FRAME_COUNT


def test_pitch_batch_has_salience_peak_for_each_source(pool, monkeypatch):
    batch = generate_clean_mixtures(pool, 1, FRAME_COUNT)
    monkeypatch.setattr("cochannel_gui.training.tasks.pitch.generate_mixtures", lambda *_: batch)
    salience = PitchTask().generate_batch(pool, 1).salience[0, 0].numpy()
    distances = abs(np.log(PITCH_BIN_FREQUENCIES / batch.pitch[0, :, :1].numpy()))
    assert (salience[distances.argmin(axis=1)] > 0.8).all()
    assert (salience[distances.min(axis=0) > 0.07] < 0.01).all()


def test_separator_batch_has_expected_fractions_of_guided_and_tracked_mixtures(pool, monkeypatch):
    monkeypatch.setattr(
        "cochannel_gui.training.tasks.separator.track_guide",
        lambda mixture: np.ones_like(mixture.guide),
    )
    batch = SeparatorTask().generate_batch(pool, 200)
    assert all(torch.equal(values[:100], values[100:]) for values in batch.talker_pairs)
    assert 0.75 < batch.guides.flatten(1).any(1).float().mean() < 0.95
    assert 0.15 < (batch.guides == 1).float().mean() < 0.4


@pytest.mark.filterwarnings("error:The given NumPy array is not writable")
@pytest.mark.parametrize("task_name", TASKS)
@pytest.mark.parametrize("tracked_probability", [0, 1])
def test_generate_batch_makes_no_tensor_from_read_only_contours(
    task_name, tracked_probability, pool, monkeypatch
):
    for module in ("separator", "voice_batches"):
        monkeypatch.setattr(
            f"cochannel_gui.training.tasks.{module}._TRACKED_PROBABILITY", tracked_probability
        )
    # The tracker rejects the synthetic talkers, whose pitch is constant.
    contours = [Contour(0, np.full(FRAME_COUNT, 130, np.float32))]
    monkeypatch.setattr("cochannel_gui.training.data.contours.track_pitch", lambda *_: contours)
    torch.set_warn_always(True)  # by default, torch warns only once in a process
    try:
        TASKS[task_name].generate_batch(pool, 2)
    finally:
        torch.set_warn_always(False)


def test_compute_si_sdr_is_scale_and_permutation_invariant():
    sources = torch.randn(3, 2, SAMPLE_RATE)
    estimates = 5 * (sources + 0.1 * torch.randn_like(sources)).flip(1)
    np.testing.assert_allclose(compute_si_sdr(estimates, sources), 20, atol=0.2)
