"""Restores the gain, polarity and timing of a system's outputs, without using the clean sources."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.pipeline.output_fit import MIN_EXPLAINED_FRACTION, find_delay, fit_gains
from cochannel_gui.utils.arrays import Floats, slice_with_padding


class AlignedEstimates(NamedTuple):
    """Two outputs on the timeline and at the level of their mixture."""

    waveforms: Floats  # float32 (2, samples)
    notes: list[str]


def align_estimates(estimates: Sequence[Floats], mixture: Floats) -> AlignedEstimates:
    """Shift, trim or pad, and scale two `estimates`, so that their sum best matches `mixture`.

    All are (samples,) at 16 kHz. Outputs that already add up to `mixture` are unchanged.
    """
    delay = find_delay(estimates, mixture, SAMPLE_RATE)
    waveforms = np.stack([slice_with_padding(e, delay, delay + len(mixture)) for e in estimates])
    fit, notes = fit_gains(waveforms, mixture), []
    if delay:
        notes.append(f"Removed a delay of {1000 * delay / SAMPLE_RATE:.2f} ms.")
    if fit.explained_fraction < MIN_EXPLAINED_FRACTION:
        notes.append("The outputs are silent or do not match this mixture. Check the set.")
    return AlignedEstimates((waveforms * fit.gains[:, None]).astype(np.float32), notes)
