"""Draws pairs of talkers with speed perturbation.

Resampling scales pitch and formants, so one talker at two speeds counts as two identities.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from cochannel_gui.training.data.sampling import draw_bernoulli, draw_uniform
from cochannel_gui.training.data.speech_pool import SpeechPool

# A log speed is the product of a value from each range, so moderate speeds are the most common.
_LOG_SPEED_RANGE = (-0.2, 0.2)
_LOG_SPEED_SCALE_RANGE = (0.3, 1.15)
_SIMILAR_LOG_PITCH_DEVIATION = 0.17

_SAME_TALKER_PROBABILITY = 0.25
_MIN_SAME_TALKER_LOG_SPEED_DIFFERENCE = 0.13

_CHILD_PROBABILITY = 0.05
_CHILD_LOG_SPEED_RANGE = (0.2, 0.38)
_MIN_CHILD_TALKER_PITCH_HERTZ = 170

# With this step, the two speeds of one talker in a mixture are at least two classes apart.
_LOG_SPEED_STEP = _MIN_SAME_TALKER_LOG_SPEED_DIFFERENCE / 2
_SPEED_STEP_RANGE = (-3, 5)
SPEED_CLASS_COUNT = _SPEED_STEP_RANGE[1] - _SPEED_STEP_RANGE[0] + 1


class TalkerPairs(NamedTuple):
    """The talker and the speed of both sources of each mixture."""

    talker_indices: Tensor  # (pairs, 2), into the speech pool
    log_speeds: Tensor  # (pairs, 2)


def draw_unperturbed_pairs(pool: SpeechPool, pair_count: int) -> TalkerPairs:
    """Draw pairs of different talkers at their recorded speed."""
    talker_indices = pool.sampling_weights.expand(pair_count, -1).multinomial(2)
    return TalkerPairs(talker_indices, torch.zeros(pair_count, 2, device=pool.device))


def _draw_interferers(
    pool: SpeechPool,
    talker_indices: Tensor,
    log_speed_differences: Tensor,
    similar_pitch_probability: float,
) -> Tensor:
    """Draw a different talker for each of `talker_indices` (pairs, 1).

    With `similar_pitch_probability`, the draw favors talkers of similar pitch after resampling.
    """
    log_pitch_differences = (
        pool.log_median_pitch[talker_indices] + log_speed_differences - pool.log_median_pitch
    )
    affinity = (-((log_pitch_differences / _SIMILAR_LOG_PITCH_DEVIATION) ** 2) / 2).exp() + 1e-6
    affinity = affinity.where(draw_bernoulli(similar_pitch_probability, *talker_indices.shape), 1)
    return (affinity * pool.sampling_weights).scatter(1, talker_indices, 0).multinomial(1)


def draw_perturbed_pairs(
    pool: SpeechPool, pair_count: int, similar_pitch_probability: float = 0.5
) -> TalkerPairs:
    """Draw pairs of talkers at random speeds. Some pairs are one talker at two speeds."""
    with pool.device:
        log_speeds = draw_uniform(_LOG_SPEED_RANGE, pair_count, 2)
        log_speeds *= draw_uniform(_LOG_SPEED_SCALE_RANGE, pair_count, 2)
        log_speed_differences = -log_speeds.diff()
        first_indices = pool.sampling_weights.expand(pair_count, -1).multinomial(1)
        # Pairing a talker with itself removes the recording channel as a cue.
        is_same_talker = draw_bernoulli(_SAME_TALKER_PROBABILITY, pair_count, 1)
        is_same_talker &= log_speed_differences.abs() > _MIN_SAME_TALKER_LOG_SPEED_DIFFERENCE
        interferer_indices = _draw_interferers(
            pool, first_indices, log_speed_differences, similar_pitch_probability
        )
        second_indices = first_indices.where(is_same_talker, interferer_indices)
        talker_indices = torch.cat([first_indices, second_indices], 1)
        # A high-pitched adult at a high speed approximates a child.
        is_child = draw_bernoulli(_CHILD_PROBABILITY, pair_count, 2) & ~is_same_talker
        is_child &= pool.log_median_pitch[talker_indices].exp() > _MIN_CHILD_TALKER_PITCH_HERTZ
        child_log_speeds = draw_uniform(_CHILD_LOG_SPEED_RANGE, pair_count, 2)
        return TalkerPairs(talker_indices, child_log_speeds.where(is_child, log_speeds))


def quantize_speeds(pairs: TalkerPairs) -> tuple[TalkerPairs, Tensor]:
    """Round each speed to that of its class, and return the result with its identities.

    The identities (pairs, 2) index the combinations of talker and speed class.
    """
    steps = (pairs.log_speeds / _LOG_SPEED_STEP).round().clamp(*_SPEED_STEP_RANGE)
    identities = pairs.talker_indices * SPEED_CLASS_COUNT + steps.long() - _SPEED_STEP_RANGE[0]
    return TalkerPairs(pairs.talker_indices, steps * _LOG_SPEED_STEP), identities
