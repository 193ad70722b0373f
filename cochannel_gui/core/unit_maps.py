"""Arrays that hold a value for each time-frequency unit."""

import numpy as np

from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.utils.arrays import Bools, Ints


def map_values_to_units(units: Ints, values: Ints | Bools, background: int = UNASSIGNED) -> Ints:
    """Return int16 `values[units - 1]`, with `background` where `units` is 0."""
    return np.concatenate([[background], values]).astype(np.int16).take(units)


def to_binary_masks(unit_talkers: Ints) -> Bools:
    """Convert talker indices (frames, channels) to a mask for each talker (2, frames, channels)."""
    return np.stack([unit_talkers == 0, unit_talkers == 1])
