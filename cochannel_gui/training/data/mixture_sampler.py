"""Generates batches of mixtures with their targets, on the device of the speech pool."""

import torch
from torch import Tensor
from torch.nn.functional import interpolate

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.training.data.acoustics import (
    apply_responses,
    decibels_to_gain,
    draw_microphone_responses,
    draw_passband_responses,
    draw_room_responses,
)
from cochannel_gui.training.data.backgrounds import draw_backgrounds
from cochannel_gui.training.data.guides import corrupt_pitch_tracks
from cochannel_gui.training.data.mixtures import MixtureBatch
from cochannel_gui.training.data.sampling import draw_bernoulli, draw_curves, draw_uniform
from cochannel_gui.training.data.speech_pool import SpeechPool
from cochannel_gui.training.data.talker_pairs import TalkerPairs, draw_unperturbed_pairs

_LOG_SPEED_JITTER_RANGE = (-0.015, 0.015)

_ACTIVITY_PROBABILITIES = {
    "overlap": 0.69,
    "turns": 0.14,
    "interjection": 0.08,
    "solo": 0.07,
    "no speech": 0.02,
}
# The event is the change of turn, or the center of the interjection.
_EVENT_POSITION_RANGE = (0.1, 0.9)  # fractions of the mixture's duration
# On each side of the event. A negative overlap is a pause between the turns.
_TURN_OVERLAP_RANGE_FRAMES = (-25, 70)
_INTERJECTION_EXTENT_RANGE_FRAMES = (15, 70)
_FADE_FRAME_COUNT = 5
_MIN_VOICED_GAIN = 0.3

_SOURCE_LEVEL_RANGE_DB = (-2.5, 2.5)
_IMBALANCE_PROBABILITY = 0.25
_IMBALANCE_LEVEL_FACTOR = 3.5  # multiplies the levels in dB

_DRIFT_PROBABILITY = 0.3
_DRIFT_DEVIATION_RANGE_DB = (0.5, 3.5)
_DRIFT_KNOT_INTERVAL_FRAMES = 150

_BACKGROUND_PROBABILITY = 0.3
_BACKGROUND_LEVEL_RANGE_DB = (-35, -2)
_MIXTURE_LEVEL_RANGE_DB = (-7, 4)
_MIN_REFERENCE_RMS = 0.03  # limits the amplification of a nearly silent mixture


def _draw_activity(mixture_count: int, frame_count: int) -> Tensor:
    """Draw gains (mixtures, 2, frames) from 0 to 1 that set when each source is active."""
    shape = (mixture_count, 1, 1)
    times = torch.arange(frame_count) - frame_count * draw_uniform(_EVENT_POSITION_RANGE, *shape)
    overlap = draw_uniform(_TURN_OVERLAP_RANGE_FRAMES, *shape)
    extent = draw_uniform(_INTERJECTION_EXTENT_RANGE_FRAMES, *shape)
    active = torch.full_like(times, torch.inf)
    inactive = torch.zeros_like(times)
    # For each source, the distance in frames to the nearest frame in which it is inactive.
    margins = {
        "overlap": (active, active),
        "turns": (overlap - times, overlap + times),
        "interjection": (active, extent - times.abs()),
        "solo": (active, inactive),
        "no speech": (inactive, inactive),
    }
    candidates = torch.stack([torch.cat(margins[name], 1) for name in _ACTIVITY_PROBABILITIES])
    probabilities = torch.tensor([*_ACTIVITY_PROBABILITIES.values()])
    choices = probabilities.multinomial(mixture_count, replacement=True)
    gains = (candidates[choices, torch.arange(mixture_count)] / _FADE_FRAME_COUNT).clamp(0, 1)
    # A guide fixes the order of the sources, so neither index may predict the activity.
    return gains.where(draw_bernoulli(0.5, *shape), gains.flip(1))


def _draw_level_drift(mixture_count: int, frame_count: int) -> Tensor:
    """Draw slowly varying gains (mixtures, 2, frames), as when talkers move. Most are 1."""
    deviations_db = draw_uniform(_DRIFT_DEVIATION_RANGE_DB, mixture_count, 1, 1)
    deviations_db *= draw_bernoulli(_DRIFT_PROBABILITY, mixture_count, 1, 1)
    knot_count = 2 + frame_count // _DRIFT_KNOT_INTERVAL_FRAMES
    return decibels_to_gain(deviations_db * draw_curves(knot_count, mixture_count, 2, frame_count))


def _draw_source_gains(mixture_count: int) -> Tensor:
    """Draw gains (mixtures, 2, 1) of random polarity."""
    levels_db = draw_uniform(_SOURCE_LEVEL_RANGE_DB, mixture_count, 2, 1)
    is_imbalanced = draw_bernoulli(_IMBALANCE_PROBABILITY, mixture_count, 1, 1)
    gains = decibels_to_gain(levels_db * torch.where(is_imbalanced, _IMBALANCE_LEVEL_FACTOR, 1))
    return gains.where(draw_bernoulli(0.5, mixture_count, 2, 1), -gains)


def _mix_sources(sources: Tensor, has_no_speech: Tensor) -> tuple[Tensor, Tensor]:
    """Simulate a recording. Return the mixtures, and the filtered and scaled sources in them."""
    mixture_count, _, sample_count = sources.shape
    shape = (mixture_count, 1, 1)
    passband_responses = draw_passband_responses(mixture_count, sample_count)
    microphone_responses = draw_microphone_responses(mixture_count, sample_count)
    room_responses = draw_room_responses(mixture_count, sample_count)
    sources = apply_responses(sources, room_responses * microphone_responses * passband_responses)
    sources *= _draw_source_gains(mixture_count)
    backgrounds = apply_responses(draw_backgrounds(mixture_count, sample_count), passband_responses)
    backgrounds *= decibels_to_gain(draw_uniform(_BACKGROUND_LEVEL_RANGE_DB, *shape))
    backgrounds *= draw_bernoulli(_BACKGROUND_PROBABILITY, *shape) | has_no_speech
    mixtures = sources.sum(1, keepdim=True) + backgrounds
    gains = decibels_to_gain(draw_uniform(_MIXTURE_LEVEL_RANGE_DB, *shape))
    gains /= mixtures.std(2, keepdim=True).clamp(min=_MIN_REFERENCE_RMS)
    return (gains * mixtures)[:, 0], gains * sources


def generate_mixtures(pool: SpeechPool, pairs: TalkerPairs, frame_count: int) -> MixtureBatch:
    """Generate a guided mixture with random activity and acoustics for each of `pairs`."""
    mixture_count = len(pairs.talker_indices)
    with pool.device:
        speeds = (pairs.log_speeds + draw_uniform(_LOG_SPEED_JITTER_RANGE, mixture_count, 2)).exp()
        sources, pitch = pool.draw_excerpts(pairs.talker_indices, speeds, frame_count)
        activity = _draw_activity(mixture_count, frame_count)
        pitch *= activity > _MIN_VOICED_GAIN
        gains = activity * _draw_level_drift(mixture_count, frame_count)
        sources *= interpolate(gains, frame_count * HOP_LENGTH, mode="linear")
        samples, sources = _mix_sources(sources, activity.sum((1, 2), keepdim=True) == 0)
        return MixtureBatch(samples, sources, pitch, corrupt_pitch_tracks(sources, pitch), pairs)


def generate_clean_mixtures(pool: SpeechPool, mixture_count: int, frame_count: int) -> MixtureBatch:
    """Generate guided mixtures at unit RMS, each of two unmodified talkers at equal levels."""
    with pool.device:
        pairs = draw_unperturbed_pairs(pool, mixture_count)
        speeds = pairs.log_speeds.exp()
        sources, pitch = pool.draw_excerpts(pairs.talker_indices, speeds, frame_count)
        sources /= sources.std(2, keepdim=True) + 1e-8
        sources /= sources.sum(1, keepdim=True).std(2, keepdim=True) + 1e-8
        guides = corrupt_pitch_tracks(sources, pitch)
        return MixtureBatch(sources.sum(1), sources, pitch, guides, pairs)
