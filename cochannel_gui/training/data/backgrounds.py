"""Non-speech signals (mixtures, 1, samples): noise, impacts, mains hum and musical notes."""

import math

import torch
from torch import Tensor

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.training.data.acoustics import (
    apply_responses,
    compute_frequencies,
    draw_equalizer_responses,
)
from cochannel_gui.training.data.sampling import draw_bernoulli, draw_curves, draw_uniform

_MODULATION_PROBABILITY = 0.35
_MODULATION_DEPTH_RANGE_NEPERS = (0, 1.5)
_MODULATION_KNOT_COUNT = 14

_IMPACT_PROBABILITY = 0.2
_IMPACT_GAIN = 60
_IMPACT_TIME_CONSTANT_RANGE_SAMPLES = (30, 1500)

_TONAL_PROBABILITY = 0.4
_MAX_TONAL_NOISE_GAIN = 0.03
_HUM_PROBABILITY = 0.5  # given a tonal background
_NOTE_COUNT = 8
_MIN_NOTE_HERTZ = 80
_NOTE_RANGE_OCTAVES = (0, 3)
_NOTE_DECAY_RANGE_NEPERS = (0, 4)  # over the duration of one note
_HARMONIC_COUNT = 18

_SLOPE_EXPONENT_RANGE = (0, 1.5)  # amplitude is proportional to frequency ** -exponent
_SLOPE_CORNER_HERTZ = 100
_EQUALIZER_DEPTH_DB = 4.0


def _draw_noise(mixture_count: int, sample_count: int) -> Tensor:
    """Draw white noise, some with amplitude modulation or an exponentially decaying impact."""
    shape = (mixture_count, 1, 1)
    depths = draw_uniform(_MODULATION_DEPTH_RANGE_NEPERS, *shape)
    depths *= draw_bernoulli(_MODULATION_PROBABILITY, *shape)
    envelopes = (depths * draw_curves(_MODULATION_KNOT_COUNT, mixture_count, 1, sample_count)).exp()
    delays = torch.arange(sample_count) - torch.randint(sample_count, shape)
    impacts = (-delays / draw_uniform(_IMPACT_TIME_CONSTANT_RANGE_SAMPLES, *shape)).exp()
    impacts = impacts.where((delays >= 0) & draw_bernoulli(_IMPACT_PROBABILITY, *shape), 0)
    return torch.randn_like(envelopes) * envelopes * (1 + _IMPACT_GAIN * impacts)


def _draw_tones(mixture_count: int, sample_count: int) -> Tensor:
    """Draw harmonic tones whose fundamental is a mains frequency or a series of decaying notes."""
    shape = (mixture_count, 1, 1)
    is_hum = draw_bernoulli(_HUM_PROBABILITY, *shape)
    # 50 or 60 Hz, doubled by a rectifier in half of the cases.
    hum_hertz = torch.where(draw_bernoulli(0.5, *shape), 50, 60) * torch.randint(1, 3, shape)
    note_octaves = draw_uniform(_NOTE_RANGE_OCTAVES, mixture_count, 1, _NOTE_COUNT)
    note_hertz = _MIN_NOTE_HERTZ * note_octaves.exp2()
    note_positions = torch.arange(sample_count) * (_NOTE_COUNT / sample_count)
    fundamentals = torch.where(is_hum, hum_hertz, note_hertz[..., note_positions.long()])
    cycles = (fundamentals.cumsum(2, dtype=torch.float64) / SAMPLE_RATE).frac().float()
    orders = torch.arange(1, _HARMONIC_COUNT + 1)
    amplitudes = torch.rand(mixture_count, 1, _HARMONIC_COUNT) ** 2
    amplitudes /= orders ** draw_uniform(_SLOPE_EXPONENT_RANGE, *shape)
    tones = amplitudes @ (math.tau * orders[:, None] * cycles).sin()
    envelopes = (-draw_uniform(_NOTE_DECAY_RANGE_NEPERS, *shape) * note_positions.frac()).exp()
    return tones * envelopes.where(~is_hum, 1)


def draw_backgrounds(mixture_count: int, sample_count: int) -> Tensor:
    """Draw noise or tones with a random spectral envelope, at unit RMS."""
    shape = (mixture_count, 1, 1)
    noise = _draw_noise(mixture_count, sample_count)
    tones = _draw_tones(mixture_count, sample_count)
    tones += _MAX_TONAL_NOISE_GAIN * torch.rand(shape) ** 3 * noise
    responses = draw_equalizer_responses(torch.full(shape, _EQUALIZER_DEPTH_DB), sample_count)
    relative_frequencies = 1 + compute_frequencies(sample_count) / _SLOPE_CORNER_HERTZ
    responses /= relative_frequencies ** draw_uniform(_SLOPE_EXPONENT_RANGE, *shape)
    is_tonal = draw_bernoulli(_TONAL_PROBABILITY, *shape)
    signals = apply_responses(tones.where(is_tonal, noise), responses)
    return signals * signals.square().mean(2, keepdim=True).rsqrt()
