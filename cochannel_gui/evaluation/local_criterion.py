"""The ideal binary mask at any local criterion (LC).

A source keeps a unit if its energy exceeds the other's by more than LC dB. One byte for each unit
gives the exact masks for every integer LC, so a new LC runs no filterbank.
"""

import numpy as np

from cochannel_gui.utils.arrays import Bools, Floats, Ints

MAX_LOCAL_CRITERION = 20  # dB, in either direction
_MAX_CODE = 2 * MAX_LOCAL_CRITERION + 1
_CODES = np.arange(-_MAX_CODE, _MAX_CODE + 1)


def encode_energy_ratios(first_energy: Floats, second_energy: Floats) -> Ints:
    """Return int8 codes: the floor plus the ceiling of each ratio in dB, or 0 where both are 0."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        decibels = 10 * np.log10(first_energy / second_energy)
    codes = (np.floor(decibels) + np.ceil(decibels)).clip(-_MAX_CODE, _MAX_CODE)
    return np.where(np.isnan(codes), 0, codes).astype(np.int8)


def apply_local_criterion(codes: Ints, local_criterion: int) -> Bools:
    """Return each source's mask (2, ...) for `local_criterion` in dB."""
    return np.stack([codes > 2 * local_criterion, codes < -2 * local_criterion])


def count_codes(codes: Ints) -> Ints:
    """Return the histogram of `codes`. Histograms add up over sections."""
    return np.bincount(codes.ravel() + _MAX_CODE, minlength=len(_CODES))


def compute_kept_fractions(histogram: Ints, local_criterion: int) -> Floats:
    """Return (2,): the fraction of the units in `histogram` that each source keeps."""
    return np.asarray(apply_local_criterion(_CODES, local_criterion) @ histogram / histogram.sum())
