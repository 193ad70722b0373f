"""Tracked guides."""

import numpy as np
import pytest

pytest.importorskip("torch")

from cochannel_gui.tandem.contours import Contour
from cochannel_gui.training.data.contours import track_guide
from cochannel_gui.training.data.mixture_sampler import generate_clean_mixtures
from cochannel_gui.training.data.mixtures import split_batch
from tests.training.synthetic_speech import FRAME_COUNT


def test_track_guide_orders_rows_by_source(pool, monkeypatch):
    (mixture,) = split_batch(generate_clean_mixtures(pool, 1, FRAME_COUNT))
    contours = [Contour(0, track) for track in mixture.pitch[::-1]]
    monkeypatch.setattr("cochannel_gui.training.data.contours.track_pitch", lambda *_: contours)
    np.testing.assert_array_equal(track_guide(mixture), mixture.pitch)
    contours.clear()
    assert not track_guide(mixture).any()
