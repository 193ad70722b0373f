"""The differentiable STFT."""

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.tandem.transform import compute_spectrum, invert_spectrum
from cochannel_gui.training.transform import compute_spectra, invert_spectra
from tests.training.synthetic_speech import synthesize_talker


def test_compute_spectra_matches_inference():
    signals = torch.randn(2, 3, 20 * HOP_LENGTH)
    expected = compute_spectrum(signals[1, 2].numpy(), 0, 20)
    np.testing.assert_allclose(compute_spectra(signals)[1, 2], expected, atol=1e-5)


def test_invert_spectra_matches_inference():
    spectra = torch.randn_like(compute_spectra(torch.zeros(2, 20 * HOP_LENGTH)))
    expected = invert_spectrum(spectra.numpy())
    np.testing.assert_allclose(
        invert_spectra(spectra)[:, HOP_LENGTH : -2 * HOP_LENGTH], expected, atol=1e-5
    )


def test_invert_spectra_reconstructs_signal():
    signal = torch.tensor(synthesize_talker(130)[0], dtype=torch.float32)
    torch.testing.assert_close(invert_spectra(compute_spectra(signal)), signal, atol=0.01, rtol=0)
