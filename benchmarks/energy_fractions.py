"""How the energy of a separation divides between its outputs."""

import numpy as np


def compute_energy_fractions(outputs):
    """Return each row's fraction (2,) of the total energy of `outputs` (2, samples)."""
    energies = np.square(outputs).sum(axis=1)
    return energies / energies.sum()


def is_in_one_output(outputs):
    """Return whether one row of `outputs` (2, samples) has over 95% of the energy."""
    return compute_energy_fractions(outputs).max() > 0.95
