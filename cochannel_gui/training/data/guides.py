"""Simulates the errors of a pitch tracker, to derive the separator's guides from the reference."""

import torch
from torch import Tensor

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.training.data.sampling import draw_bernoulli, draw_curves, draw_uniform

_MASKING_THRESHOLD_RANGE = (2.5, 8)  # natural logarithm of a power ratio
_MASKING_KNOT_COUNT = 60
_GAP_THRESHOLD_RANGE = (0.7, 3)  # standard deviations
_GAP_KNOT_COUNT = 25
_MISSING_TRACK_PROBABILITY = 0.05
_RELATIVE_DEVIATION_RANGE = (0.001, 0.012)
_DRIFT_KNOT_COUNT = 80
_JITTER_TO_DRIFT_RATIO = 0.4


def corrupt_pitch_tracks(sources: Tensor, pitch: Tensor) -> Tensor:
    """Return `pitch` (mixtures, 2, frames) with drift and jitter, and with frames set to 0.

    Those frames are random gaps, and frames in which the other of `sources` (mixtures, 2, samples)
    is much louder.
    """
    shape = (len(pitch), 1, 1)
    log_power = (sources.unflatten(2, (-1, HOP_LENGTH)).square().mean(3) + 1e-6).log()
    masking = log_power.flip(1) - log_power + draw_curves(_MASKING_KNOT_COUNT, *pitch.shape)
    gap_curves = draw_curves(_GAP_KNOT_COUNT, *pitch.shape)
    is_missing = (
        (masking > draw_uniform(_MASKING_THRESHOLD_RANGE, *shape))
        | (gap_curves > draw_uniform(_GAP_THRESHOLD_RANGE, *shape))
        | draw_bernoulli(_MISSING_TRACK_PROBABILITY, len(pitch), 2, 1)
    )
    errors = draw_curves(_DRIFT_KNOT_COUNT, *pitch.shape)
    errors += _JITTER_TO_DRIFT_RATIO * torch.randn_like(pitch)
    detuned_pitch = pitch * (1 + errors * draw_uniform(_RELATIVE_DEVIATION_RANGE, *shape))
    return detuned_pitch.masked_fill(is_missing, 0)
