"""Training batches and the validation set."""

from itertools import islice

import pytest

pytest.importorskip("torch")

import torch

from cochannel_gui.training.loader import generate_batches, generate_validation_set
from cochannel_gui.training.tasks.pitch import PitchTask
from cochannel_gui.training.tasks.separator import SeparatorTask


def test_generate_batches_differs_between_workers(pool):
    first, second = islice(
        generate_batches(PitchTask(), pool, 1, torch.device("cpu"), worker_count=2), 2
    )
    assert not torch.equal(first.inputs, second.inputs)


def test_generate_batches_repeats_batches_by_use_count(pool, monkeypatch):
    monkeypatch.setattr("cochannel_gui.training.loader._REPLAY_MIXTURE_COUNT", 2)
    batches = list(
        islice(generate_batches(PitchTask(), pool, 1, torch.device("cpu"), use_count=3), 12)
    )
    assert len(set(map(id, batches))) == 4


def test_generate_validation_set_is_deterministic_and_clean(pool):
    random_state = torch.get_rng_state()
    batch = generate_validation_set(SeparatorTask(), pool, 2, torch.device("cpu"))[0]
    assert torch.equal(torch.get_rng_state(), random_state)
    torch.manual_seed(1)
    assert torch.equal(
        generate_validation_set(SeparatorTask(), pool, 2, torch.device("cpu"))[0].samples,
        batch.samples,
    )
    assert batch.talker_pairs.talker_indices.diff().all()
    torch.testing.assert_close(batch.sources.sum(1), batch.samples)
    torch.testing.assert_close(*batch.sources.std(2).T)
