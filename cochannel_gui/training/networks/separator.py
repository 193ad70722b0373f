"""The separator: a band-split transformer from one spectrum to two slots.

A token covers two frames of one frequency band. Tokens are (batch, steps, bands, width).
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad, rms_norm, scaled_dot_product_attention, silu

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.tandem.features import PITCH_BIN_COUNT
from cochannel_gui.tandem.separator import FRAMES_PER_STEP
from cochannel_gui.tandem.transform import BIN_COUNT, WINDOW_SIZE

AUXILIARY_EMBEDDING_SIZE = 48  # these embeddings only serve an auxiliary loss
# The number of bands of each size in bins, from low frequencies to high.
_BAND_COUNTS_BY_SIZE = {4: 16, 8: 8, 16: 4, 32: 4}
_BAND_COUNT = sum(_BAND_COUNTS_BY_SIZE.values())
_BIN_FEATURE_COUNT = 11
_TAP_DELAY_FRAMES = (-2, 0, 2)
_HEAD_SIZE = 32
# The sizes that remain after pruning by each unit's effect on the output; see `SeparatorNetwork`.
_LAYERS = (
    "L96 B1 L64 T1 L64 B1 L64 T1 L64 B2 L48 T1 L48 B1 L48 L48 L48 L48 L64 L64 B2 L80 L80 L96 T3"
)
_SUMMARY_WIDTH = 256
_SUMMARY_BAND_WIDTH = 24


class SeparatorOutput(NamedTuple):
    """The separator's estimates for both slots."""

    spectra: Tensor  # (batch, slots, frames, BIN_COUNT, 2)
    pitch_logits: Tensor  # (batch, slots, frames, PITCH_BIN_COUNT + 1); the last is unvoiced
    embeddings: Tensor  # (batch, slots, steps, AUXILIARY_EMBEDDING_SIZE), of unit length


def _normalize_rms(values: Tensor) -> Tensor:
    """Scale the last axis to unit RMS. Without a weight, the exported operator is much slower."""
    return rms_norm(values, values.shape[-1:], values.new_ones(values.shape[-1]), 1e-5)


def _delay_frames(values: Tensor, frame_count: int) -> Tensor:
    """Shift (batch, frames, features) later in time; a negative pad crops the other end."""
    return pad(values, (0, 0, frame_count, -frame_count)) if frame_count else values


def _create_zero_linear(input_width: int, output_width: int) -> nn.Linear:
    """Create the last layer of a residual branch, so that the block is initially the identity."""
    layer = nn.Linear(input_width, output_width, bias=False)
    nn.init.zeros_(layer.weight)
    return layer


class _LocalLayer(nn.Module):
    """A depthwise convolution over time and frequency, then a gated linear unit."""

    def __init__(self, width: int, hidden_width: int) -> None:
        super().__init__()
        self.depthwise = nn.Conv2d(width, width, 3, padding=1, groups=width)
        self.depthwise.weight.data[:, :, 1, 1] += 0.7
        self.gate = nn.Linear(width, hidden_width, bias=False)
        self.value = nn.Linear(width, hidden_width, bias=False)
        self.output = _create_zero_linear(hidden_width, width)

    def forward(self, tokens: Tensor) -> Tensor:
        context = self.depthwise(_normalize_rms(tokens).movedim(3, 1)).movedim(1, 3)
        return tokens + self.output(silu(self.gate(context)) * self.value(context))


class _AttentionLayer(nn.Module):
    """Self-attention within each step, or with `is_across_time` within each band.

    Across time, each key and value is the mean of two steps, which halves the cost.
    """

    def __init__(self, width: int, head_count: int, is_across_time: bool) -> None:
        super().__init__()
        self.is_across_time = is_across_time
        self.query, self.key, self.value = (
            nn.Linear(width, head_count * _HEAD_SIZE, bias=False) for _ in range(3)
        )
        self.output = _create_zero_linear(head_count * _HEAD_SIZE, width)

    def forward(self, tokens: Tensor) -> Tensor:
        normalized = context = _normalize_rms(tokens)
        # One permutation of (batch, steps, bands, heads, size) selects the axis and the heads.
        if self.is_across_time:
            permutation, inverse = (0, 2, 3, 1, 4), (0, 3, 1, 2, 4)
            context = (normalized[:, :-1:2] + normalized[:, 1::2]) / 2
        else:
            permutation = inverse = (0, 1, 3, 2, 4)
        query, key, value = (
            values.unflatten(3, (-1, _HEAD_SIZE)).permute(permutation).flatten(0, 1)
            for values in (self.query(normalized), self.key(context), self.value(context))
        )
        attended = scaled_dot_product_attention(query, key, value)
        merged = attended.unflatten(0, (tokens.shape[0], -1)).permute(inverse).flatten(3)
        return tokens + self.output(merged)


def _compute_bin_features(spectrum: Tensor, guide: Tensor) -> Tensor:
    """Return power, phase advances and harmonic combs (batch, frames, BIN_COUNT, features)."""
    real, imaginary = spectrum[..., 0], spectrum[..., 1]
    log_power = (real * real + imaginary * imaginary + 1e-6).log()
    compression = (-0.4 * log_power).exp()
    real, imaginary = real * compression, imaginary * compression
    features = [log_power / 4 + 0.8, real, imaginary]
    for shift in ((0, 0, 1, -1), (1, -1)):  # the previous frame, then the bin below
        neighbor_real, neighbor_imaginary = pad(real, shift), pad(imaginary, shift)
        features.append(real * neighbor_real + imaginary * neighbor_imaginary)
        features.append(imaginary * neighbor_real - real * neighbor_imaginary)
    bin_spacing = 2 * math.pi * SAMPLE_RATE / WINDOW_SIZE  # radians per second
    angular_frequencies = torch.arange(BIN_COUNT, device=guide.device) * bin_spacing
    for slot in range(2):
        pitch = guide[:, slot, :, None]
        angle = angular_frequencies / pitch.clamp(min=30)
        features += [angle.cos() * pitch.sign(), angle.sin() * pitch.sign()]
    return torch.stack(features, dim=3)


class _BandEncoder(nn.Module):
    """Projects the features of each band and step to a token."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.projections = nn.ModuleList(
            nn.Linear(FRAMES_PER_STEP * bin_count * _BIN_FEATURE_COUNT, width)
            for bin_count in _BAND_COUNTS_BY_SIZE
        )
        self.pitch_projection = nn.Linear(4 * FRAMES_PER_STEP, width, bias=False)
        self.positions = nn.Parameter(torch.randn(_BAND_COUNT, width) / 5)

    def forward(self, spectrum: Tensor, guide: Tensor) -> Tensor:
        features = _compute_bin_features(spectrum, guide)
        batch_size = spectrum.shape[0]
        bands, start = [], 0
        for projection, bin_count in zip(self.projections, _BAND_COUNTS_BY_SIZE, strict=True):
            band_count = _BAND_COUNTS_BY_SIZE[bin_count]
            stop = start + bin_count * band_count
            patches = features[:, :, start:stop].reshape(
                batch_size, -1, FRAMES_PER_STEP, band_count, bin_count * _BIN_FEATURE_COUNT
            )
            bands.append(projection(patches.transpose(2, 3).flatten(3)))
            start = stop
        octaves = (guide.clamp(min=30) / 160).log2() * guide.sign()
        pitch = torch.cat([guide.sign(), octaves], dim=1).transpose(1, 2)
        pitch = self.pitch_projection(pitch.reshape(batch_size, -1, 1, 4 * FRAMES_PER_STEP))
        return torch.cat(bands, dim=2) + pitch + self.positions


def _stack_tap_inputs(spectrum: Tensor, part_index: int) -> Tensor:
    """Delay the real (0) or imaginary (1) part for each tap: (batch, frames, 1, taps, bins)."""
    delayed = [_delay_frames(spectrum[..., part_index], delay) for delay in _TAP_DELAY_FRAMES]
    return torch.stack(delayed, 2)[:, :, None]


class _FilterHead(nn.Module):
    """Estimates a complex filter over time for each slot, frame and bin, and applies it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, 2 * width)
        value_count = FRAMES_PER_STEP * 2 * len(_TAP_DELAY_FRAMES) * 2  # frames, slots, taps, parts
        self.projections = nn.ModuleList(
            nn.Linear(2 * width, value_count * bin_count) for bin_count in _BAND_COUNTS_BY_SIZE
        )
        for parameter in self.projections.parameters():
            parameter.data /= 10

    def forward(self, tokens: Tensor, spectrum: Tensor) -> Tensor:
        groups = silu(self.hidden(tokens)).split(list(_BAND_COUNTS_BY_SIZE.values()), dim=2)
        bands = [
            projection(group).unflatten(3, (-1, bin_count)).transpose(2, 3).flatten(3)
            for projection, group, bin_count in zip(
                self.projections, groups, _BAND_COUNTS_BY_SIZE, strict=True
            )
        ]
        # (batch, frames, slots, taps, bins) for each part.
        taps = torch.cat(bands, dim=3).float()
        taps = taps.reshape(spectrum.shape[0], -1, 2, len(_TAP_DELAY_FRAMES), 2, BIN_COUNT)
        tap_real, tap_imaginary = taps[:, :, :, :, 0], taps[:, :, :, :, 1]
        real = _stack_tap_inputs(spectrum, 0)
        imaginary = _stack_tap_inputs(spectrum, 1)
        parts = [
            (tap_real * real - tap_imaginary * imaginary).sum(dim=3),
            (tap_real * imaginary + tap_imaginary * real).sum(dim=3),
        ]
        return torch.stack(parts, dim=4).transpose(1, 2) + spectrum[:, None] / 2


class _FrameHead(nn.Module):
    """Estimates each slot's pitch logits and talker embedding from all bands of a step."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.reduction = nn.Linear(width, _SUMMARY_BAND_WIDTH)
        self.summary = nn.Linear(_BAND_COUNT * _SUMMARY_BAND_WIDTH, _SUMMARY_WIDTH)
        self.contexts = nn.ModuleList(
            nn.Linear(3 * _SUMMARY_WIDTH, _SUMMARY_WIDTH) for _ in range(2)
        )
        self.pitch = nn.Linear(_SUMMARY_WIDTH, FRAMES_PER_STEP * 2 * (PITCH_BIN_COUNT + 1))
        self.voice = nn.Linear(_SUMMARY_WIDTH, 2 * AUXILIARY_EMBEDDING_SIZE)

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        steps = self.summary(silu(self.reduction(tokens)).flatten(2))
        for distance, layer in enumerate(self.contexts, 1):
            center = _normalize_rms(steps)
            neighbors = [_delay_frames(center, -distance), center, _delay_frames(center, distance)]
            steps = steps + silu(layer(torch.cat(neighbors, dim=2)))
        steps = _normalize_rms(steps)
        batch_size = tokens.shape[0]
        logits = self.pitch(steps).float().reshape(batch_size, -1, 2, PITCH_BIN_COUNT + 1)
        embeddings = self.voice(steps).float().reshape(batch_size, -1, 2, AUXILIARY_EMBEDDING_SIZE)
        return logits.transpose(1, 2), normalize(embeddings, dim=3).transpose(1, 2)


class SeparatorNetwork(nn.Module):
    """The band-split transformer. The defaults are those of the bundled model.

    `layers` has a letter and a size for each layer. L is local, with that hidden width. B and T
    attend across bands and time, with that many heads.
    """

    def __init__(self, width: int = 96, layers: str = _LAYERS) -> None:
        super().__init__()
        # The bundled model and checkpoints load by these attribute names; do not rename them.
        self.encoder = _BandEncoder(width)
        self.layers = nn.Sequential(
            *(
                _LocalLayer(width, int(layer[1:]))
                if layer[0] == "L"
                else _AttentionLayer(width, int(layer[1:]), layer[0] == "T")
                for layer in layers.split()
            )
        )
        self.filter_head = _FilterHead(width)
        self.frame_head = _FrameHead(width)

    def forward(self, spectrum: Tensor, guide: Tensor) -> SeparatorOutput:
        """Separate `spectrum` (batch, frames, BIN_COUNT, 2), which has an even frame count.

        `guide` (batch, slots, frames) is the pitch in Hz that each slot is to follow, or 0.
        """
        tokens = _normalize_rms(self.layers(self.encoder(spectrum, guide)))
        return SeparatorOutput(self.filter_head(tokens, spectrum), *self.frame_head(tokens))
