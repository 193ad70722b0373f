"""The training loop and its checkpoints."""

from itertools import repeat

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from cochannel_gui.training.__main__ import TASKS
from cochannel_gui.training.data.mixture_sampler import generate_clean_mixtures
from cochannel_gui.training.networks.separator import SeparatorNetwork
from cochannel_gui.training.onnx_import import load_onnx_weights
from cochannel_gui.training.tasks.separator import SeparatorTask
from cochannel_gui.training.trainer import Trainer, compute_learning_rate_factor
from cochannel_gui.utils.inference import MODEL_DIRECTORY


def create_separator_trainer(directory):
    return Trainer(
        SeparatorTask(), SeparatorNetwork(32, "L48 B1 L48 T1"), directory / "separator.checkpoint"
    )


@pytest.mark.parametrize("task_name", TASKS)
def test_run_step_reduces_finite_losses(task_name, pool, tmp_path):
    task = TASKS[task_name]
    batch = task.generate_batch(pool, 2)
    network = task.create_network(pool.talker_count)
    if task_name == "separator":
        # Untrained slots are equal, so their permutation, and with it the loss, would be random.
        load_onnx_weights(network, MODEL_DIRECTORY / "separator.onnx")
    trainer = Trainer(task, network, tmp_path / "checkpoint")
    total_losses = []
    for _ in range(2):
        torch.manual_seed(0)  # the same dropout in both steps
        total_losses.append(sum(trainer.run_step(batch, 1e-4).values()))
    assert -np.inf < total_losses[1] < total_losses[0] < np.inf
    assert all(value.isfinite() for value in trainer.compute_metrics([batch]).values())


def test_run_step_skips_update_for_non_finite_gradient(pool, tmp_path):
    batch = SeparatorTask().generate_batch(pool, 2)
    batch.samples[0, 0] = torch.nan
    trainer = create_separator_trainer(tmp_path)
    expected = {name: values.clone() for name, values in trainer.network.state_dict().items()}
    trainer.run_step(batch, 3e-3)
    torch.testing.assert_close(trainer.network.state_dict(), expected)


def test_learning_rate_factor_warms_up_and_decays():
    assert compute_learning_rate_factor(0, 0) < 0.01
    assert compute_learning_rate_factor(1000, 0.2) == 1
    assert compute_learning_rate_factor(1000, 0.625) == pytest.approx(0.5)
    assert compute_learning_rate_factor(1000, 1) == 0


def test_save_checkpoint_writes_stable_keys(tmp_path):
    trainer = create_separator_trainer(tmp_path)
    trainer.save_checkpoint()
    expected = {"network", "optimisers", "step_count", "elapsed_seconds"}
    assert torch.load(trainer.checkpoint_path).keys() == expected


def test_resumed_trainer_matches_uninterrupted_trainer(pool, tmp_path):
    batch = SeparatorTask().generate_batch(pool, 2)
    original = create_separator_trainer(tmp_path)
    original.train_network(repeat(batch), [generate_clean_mixtures(pool, 2, 20)], 1e-6, 3e-3)
    resumed = create_separator_trainer(tmp_path)
    assert (resumed.step_count, resumed.elapsed_seconds) == (1, original.elapsed_seconds)
    for trainer in (original, resumed):
        trainer.run_step(batch, 3e-3)
    torch.testing.assert_close(resumed.network.state_dict(), original.network.state_dict())


def test_train_network_saves_no_checkpoint_after_divergence(pool, tmp_path):
    batch, trainer = SeparatorTask().generate_batch(pool, 2), create_separator_trainer(tmp_path)
    trainer.network.encoder.positions.data.fill_(torch.nan)
    with pytest.raises(FloatingPointError, match="SI-SDR nan at step 1"):
        trainer.train_network(repeat(batch), [batch], 1e-6, 3e-3)
    assert not trainer.checkpoint_path.exists()
