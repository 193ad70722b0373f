"""Generating training mixtures."""

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.training.data.mixture_sampler import generate_mixtures
from cochannel_gui.training.data.talker_pairs import draw_perturbed_pairs
from tests.training.synthetic_speech import TALKER_PITCHES_HERTZ


def test_generate_mixtures_returns_consistent_targets(pool):
    pairs = draw_perturbed_pairs(pool, 300)
    mixtures, sources, pitch, guides, _ = generate_mixtures(pool, pairs, 40)
    assert mixtures.shape == (300, 40 * HOP_LENGTH)
    assert sources.shape == (300, 2, 40 * HOP_LENGTH)
    assert pitch.shape == guides.shape == (300, 2, 40)
    assert all(values.isfinite().all() for values in (mixtures, sources, pitch, guides))

    expected_pitch = (
        torch.tensor(TALKER_PITCHES_HERTZ)[pairs.talker_indices] * pairs.log_speeds.exp()
    )
    np.testing.assert_allclose((pitch / expected_pitch[..., None])[pitch > 0], 1, atol=0.016)
    np.testing.assert_allclose((guides / pitch)[guides > 0], 1, atol=0.06)

    is_audible = sources.any(2)
    assert not pitch[~is_audible].any()
    assert len(is_audible.unique(dim=0)) == 4  # neither source, either one, or both
    has_background = (mixtures - sources.sum(1)).std(1) > 1e-5
    assert 0.2 < has_background.float().mean() < 0.4
    assert has_background[~is_audible.any(1)].all()
