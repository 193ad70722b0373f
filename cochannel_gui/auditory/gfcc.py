"""Gammatone frequency cepstral coefficients (Shao, Srinivasan, Jin & Wang 2010)."""

import numpy as np

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT
from cochannel_gui.utils.arrays import Floats

COEFFICIENT_COUNT = 30
# (channels, coefficients): the first columns of the orthonormal DCT-II.
DCT_MATRIX = np.cos(
    np.pi / CHANNEL_COUNT * (np.arange(CHANNEL_COUNT)[:, None] + 0.5) * np.arange(COEFFICIENT_COUNT)
)
DCT_MATRIX /= np.linalg.norm(DCT_MATRIX, axis=0)


def compute_loudness(energy: Floats) -> Floats:
    """Return the gammatone feature (GF): the cube root of each channel's magnitude."""
    return np.cbrt(np.sqrt(energy))
