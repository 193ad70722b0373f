"""Speed perturbation."""

import pytest

pytest.importorskip("torch")

import torch

from cochannel_gui.training.data.talker_pairs import (
    SPEED_CLASS_COUNT,
    draw_perturbed_pairs,
    quantize_speeds,
)


def test_quantize_speeds_assigns_one_identity_per_talker_and_speed(pool):
    pairs, identities = quantize_speeds(draw_perturbed_pairs(pool, 1000))
    assert identities.diff().all()
    assert 0 <= identities.min() < identities.max() < pool.talker_count * SPEED_CLASS_COUNT
    rows = torch.stack([*pairs, identities], dim=2).flatten(0, 1)
    assert len(rows.unique(dim=0)) == len(rows[:, :2].unique(dim=0)) == len(identities.unique())
