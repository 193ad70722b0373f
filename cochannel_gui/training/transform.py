"""The short-time Fourier transform of `tandem.transform`, batched and differentiable."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.tandem.transform import BIN_COUNT, WINDOW_NORM, WINDOW_SIZE


def _create_window(device: torch.device) -> Tensor:
    return torch.hann_window(WINDOW_SIZE, device=device) / WINDOW_NORM


def compute_spectra(signals: Tensor) -> Tensor:
    """Return the STFT (..., frames, BIN_COUNT, 2) of `signals` (..., frames * HOP_LENGTH)."""
    complex_spectra = torch.stft(
        signals.reshape(-1, signals.shape[-1]),
        WINDOW_SIZE,
        HOP_LENGTH,
        window=_create_window(signals.device),
        pad_mode="constant",
        return_complex=True,
    )
    spectra = torch.view_as_real(complex_spectra[:, :BIN_COUNT, :-1].mT)
    return spectra.reshape(*signals.shape[:-1], -1, BIN_COUNT, 2)


def invert_spectra(spectra: Tensor) -> Tensor:
    """Invert `compute_spectra`, with a Nyquist bin of zero."""
    frame_count = spectra.shape[-3]
    padded_spectra = pad(spectra.reshape(-1, frame_count, BIN_COUNT, 2), (0, 0, 0, 1))
    signals = torch.istft(
        torch.view_as_complex(padded_spectra.contiguous()).mT,
        WINDOW_SIZE,
        HOP_LENGTH,
        window=_create_window(spectra.device),
        length=frame_count * HOP_LENGTH,
    )
    return signals.reshape(*spectra.shape[:-3], -1)
