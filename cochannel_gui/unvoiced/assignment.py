"""Assigns unvoiced segments to talkers by the complementary masks (Hu & Wang 2011)."""

import numpy as np

from cochannel_gui.utils.arrays import Bools, Floats, Ints

UNASSIGNED = -1  # the talker index of a segment with no energy under either complementary mask


def compute_complementary_masks(voiced_masks: Bools, is_voiced: Bools) -> Bools:
    """Return Ca and Cb: the units outside a talker's mask in frames where only it is voiced.

    `voiced_masks` and the result are (2, frames, channels), and `is_voiced` is (2, frames).
    """
    return np.asarray(~voiced_masks & (is_voiced & ~is_voiced[::-1])[:, :, None])


def assign_segments(energies: Floats) -> Ints:
    """Return each segment's int8 talker index, or UNASSIGNED, from Ea and Eb (2, segments).

    Energy under Cb is not talker b's, so a segment is assigned to a if Eb > Ea, and otherwise to b.
    """
    energy_a, energy_b = energies
    return np.where(energy_a + energy_b > 0, energy_b <= energy_a, UNASSIGNED).astype(np.int8)
