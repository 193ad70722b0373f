"""Assigning contours to sources."""

import numpy as np
import pytest

pytest.importorskip("torch")

from cochannel_gui.tandem.contours import Contour
from cochannel_gui.training.data.mixture_sampler import generate_clean_mixtures
from cochannel_gui.training.data.mixtures import split_batch
from cochannel_gui.training.data.targets import compute_talker_targets
from tests.training.synthetic_speech import FRAME_COUNT


def test_compute_talker_targets_selects_source_with_matching_pitch(pool):
    (mixture,) = split_batch(generate_clean_mixtures(pool, 1, FRAME_COUNT))
    contours = [Contour(5, track[5:20]) for track in mixture.pitch]
    np.testing.assert_allclose(compute_talker_targets(mixture, contours), [1, -1], atol=0.15)
