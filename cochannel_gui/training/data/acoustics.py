"""Random frequency responses of microphones, rooms and band-limited channels.

Responses are (mixtures, sources or 1, bins), on the real FFT bins of a whole mixture.
"""

import math

import torch
from torch import Tensor
from torch.nn.functional import normalize

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.training.data.sampling import draw_bernoulli, draw_uniform

_RIPPLE_COUNT = 12
_WARP_FREQUENCY_HERTZ = 300  # the warped axis is logarithmic above this
_MAX_COMMON_DEPTH_DB = 3.0
_MAX_SOURCE_DEPTH_DB = 3.5
_REFERENCE_BAND_HERTZ = (100, 1000)  # contains most of the energy of speech

_REVERBERATION_PROBABILITY = 0.24
_MAX_IMPULSE_RESPONSE_SAMPLES = 12000
_RT60_RANGE_SECONDS = (0.12, 0.8)
_MIXING_TIME_RANGE_SECONDS = (0.005, 0.15)
_MIN_REFLECTION_DELAY_SECONDS = 0.001
_MIN_REFLECTIONS_PER_SAMPLE = 0.01
_DIRECT_TO_REVERBERANT_RANGE_DB = (-3, 12)
_SOURCE_DEVIATION_RANGE_DB = (-2, 2)

_NARROWBAND_PROBABILITY = 0.14
_LOW_CUTOFF_RANGE_HERTZ = (-100, 350)
_MIN_LOW_CUTOFF_HERTZ = 20
_MIN_HIGH_CUTOFF_HERTZ = 3300
_LOW_TRANSITION_WIDTH_HERTZ = 25
_HIGH_TRANSITION_WIDTH_HERTZ = 50


def decibels_to_gain(decibels: Tensor) -> Tensor:
    """Convert levels in dB to amplitude factors."""
    return 10 ** (decibels / 20)


def compute_frequencies(sample_count: int) -> Tensor:
    """Return the frequency in Hz of each bin of a real FFT of `sample_count` samples."""
    return torch.fft.rfftfreq(sample_count, 1 / SAMPLE_RATE)


def draw_equalizer_responses(depths_db: Tensor, sample_count: int) -> Tensor:
    """Draw gains (..., bins) that are sums of cosines in dB, over a warped frequency axis.

    `depths_db` (..., 1) is the standard deviation of the amplitude of the first cosine.
    """
    warped = (compute_frequencies(sample_count) / _WARP_FREQUENCY_HERTZ).log1p()
    orders = torch.arange(1, _RIPPLE_COUNT + 1)[:, None]
    ripples = (orders * warped * (math.pi / warped[-1])).cos() / orders.sqrt()
    amplitudes = torch.randn(*depths_db.shape[:-1], len(orders))
    return decibels_to_gain(depths_db * (amplitudes @ ripples))


def draw_microphone_responses(mixture_count: int, sample_count: int) -> Tensor:
    """Draw an equalizer per mixture times one per source, at unit gain in the reference band."""
    common_depths_db = _MAX_COMMON_DEPTH_DB * torch.rand(mixture_count, 1, 1) ** 2
    source_depths_db = _MAX_SOURCE_DEPTH_DB * torch.rand(mixture_count, 2, 1) ** 1.5
    responses = draw_equalizer_responses(common_depths_db, sample_count)
    responses = responses * draw_equalizer_responses(source_depths_db, sample_count)
    start, stop = (frequency * sample_count // SAMPLE_RATE for frequency in _REFERENCE_BAND_HERTZ)
    return responses * responses[..., start:stop].square().mean(2, keepdim=True).rsqrt()


def draw_room_responses(mixture_count: int, sample_count: int) -> Tensor:
    """Draw complex responses of unit energy: anechoic, or with reflections of rising density."""
    shape = (mixture_count, 1, 1)
    times = torch.arange(min(_MAX_IMPULSE_RESPONSE_SAMPLES, sample_count)) / SAMPLE_RATE
    densities = (times / draw_uniform(_MIXING_TIME_RANGE_SECONDS, *shape)).clamp(max=1) ** 2
    densities += _MIN_REFLECTIONS_PER_SAMPLE
    reflections = torch.randn(mixture_count, 2, len(times)) * densities.rsqrt()
    has_reflection = torch.rand_like(reflections) < densities
    reflections *= has_reflection & (times > _MIN_REFLECTION_DELAY_SECONDS)
    reflections *= decibels_to_gain(-60 * times / draw_uniform(_RT60_RANGE_SECONDS, *shape))
    direct_db = draw_uniform(_DIRECT_TO_REVERBERANT_RANGE_DB, *shape)
    direct_db = direct_db + draw_uniform(_SOURCE_DEVIATION_RANGE_DB, mixture_count, 2, 1)
    is_reverberant = draw_bernoulli(_REVERBERATION_PROBABILITY, *shape)
    reflections = normalize(reflections, dim=2) * is_reverberant
    impulse_responses = torch.cat([decibels_to_gain(direct_db), reflections[..., 1:]], 2)
    return torch.fft.rfft(normalize(impulse_responses, dim=2), sample_count)


def draw_passband_responses(mixture_count: int, sample_count: int) -> Tensor:
    """Draw flat responses, or band-pass filters of which most are close to the telephone band."""
    shape = (mixture_count, 1, 1)
    frequencies = compute_frequencies(sample_count)
    low_cutoffs = draw_uniform(_LOW_CUTOFF_RANGE_HERTZ, *shape).clamp(min=_MIN_LOW_CUTOFF_HERTZ)
    quantiles = torch.rand(shape)
    high_cutoffs = _MIN_HIGH_CUTOFF_HERTZ + 500 * quantiles + 3000 * quantiles**4
    high_pass = ((frequencies - low_cutoffs) / _LOW_TRANSITION_WIDTH_HERTZ).sigmoid()
    low_pass = ((high_cutoffs - frequencies) / _HIGH_TRANSITION_WIDTH_HERTZ).sigmoid()
    return (high_pass * low_pass).where(draw_bernoulli(_NARROWBAND_PROBABILITY, *shape), 1)


def apply_responses(signals: Tensor, responses: Tensor) -> Tensor:
    """Filter `signals` by circular convolution, so that the first samples are reverberant too."""
    return torch.fft.irfft(torch.fft.rfft(signals) * responses)
