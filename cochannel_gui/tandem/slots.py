"""The separator's two waveforms for one section, and the soft mask between them."""

from dataclasses import dataclass

import numpy as np

from cochannel_gui.auditory.cochleagram import compute_cochleagram
from cochannel_gui.auditory.filterbank import CHANNEL_COUNT, HOP_LENGTH
from cochannel_gui.auditory.gfcc import DCT_MATRIX
from cochannel_gui.auditory.spectra import (
    compress_power,
    compute_channel_weights,
    compute_power_spectra,
)
from cochannel_gui.tandem.separator import MARGIN_FRAMES
from cochannel_gui.utils.arrays import Floats, Ints, cached_array, freeze_arrays, slice_with_padding

MAX_MASK_VALUE = 255  # the uint8 value of a soft mask of 1
CEPSTRUM_SIZE = 20
_CEPSTRUM_STEP = 3  # frames
_CEPSTRUM_WINDOW_SIZE = 512
_MAX_SAMPLE_MAGNITUDE = float(np.finfo(np.float16).max)


@dataclass(frozen=True, eq=False)
class Slots:
    """The two slots of one section."""

    # float16 (2, samples) in units of the recording's level, with MARGIN_FRAMES on each side.
    waveforms: Floats
    precomputed_mask: Ints | None = None
    grouping_key: str = ""  # of the grouping whose talkers equal the slots, if any

    def __post_init__(self) -> None:
        freeze_arrays(self.waveforms, self.precomputed_mask)

    @property
    def frame_count(self) -> int:
        """The number of frames, excluding the margins."""
        return int(self.waveforms.shape[1]) // HOP_LENGTH - 2 * MARGIN_FRAMES

    @cached_array
    def mask(self) -> Ints:
        """uint8 (frames, channels): the first slot's energy fraction, up to MAX_MASK_VALUE."""
        if self.precomputed_mask is not None:
            return self.precomputed_mask
        stop = MARGIN_FRAMES + self.frame_count
        first_energy, second_energy = (
            compute_cochleagram(waveform, MARGIN_FRAMES, stop) + 1e-20
            for waveform in self.waveforms
        )
        return quantize_mask(first_energy / (first_energy + second_energy))

    def get_waveforms(self, start: int, stop: int) -> Floats:
        """Return float32 (2, samples) from the center of frame `start` to that of frame `stop`."""
        start_sample = (start + MARGIN_FRAMES) * HOP_LENGTH
        stop_sample = (stop + MARGIN_FRAMES) * HOP_LENGTH
        return np.stack(
            [
                slice_with_padding(waveform, start_sample, stop_sample)
                for waveform in self.waveforms
            ],
            dtype=np.float32,
        )

    @cached_array
    def power(self) -> Floats:
        """The mean square (2, frames) of the 20 ms around each frame."""
        hops = self.get_waveforms(-1, self.frame_count).reshape(2, -1, HOP_LENGTH)
        energy = np.einsum("sfi,sfi->sf", hops, hops)
        return np.asarray((energy[:, :-1] + energy[:, 1:]) / (2 * HOP_LENGTH))

    @cached_array
    def _cepstra(self) -> Floats:
        """float32 (2, frames / _CEPSTRUM_STEP, CEPSTRUM_SIZE): the DCT of the channels' levels."""
        stop, size = MARGIN_FRAMES + self.frame_count, _CEPSTRUM_WINDOW_SIZE
        spectra = np.stack(
            [
                compute_power_spectra(waveform, MARGIN_FRAMES, stop, size, size, _CEPSTRUM_STEP)
                for waveform in self.waveforms
            ]
        )
        levels = compress_power(spectra @ compute_channel_weights(size))
        return np.asarray(levels @ DCT_MATRIX[:, :CEPSTRUM_SIZE], np.float32)

    def compute_mean_cepstrum(self, slot: int, start: int, stop: int) -> Floats:
        """Return the mean cepstrum (CEPSTRUM_SIZE,) of one slot from frame `start` to `stop`."""
        rows = slice(start // _CEPSTRUM_STEP, (stop - 1) // _CEPSTRUM_STEP + 1)
        return np.asarray(self._cepstra[slot, rows].mean(axis=0))


def quantize_waveforms(waveforms: Floats) -> Floats:
    """Convert `waveforms` to float16, clipped to its finite range."""
    return np.asarray(waveforms.clip(-_MAX_SAMPLE_MAGNITUDE, _MAX_SAMPLE_MAGNITUDE), np.float16)


def quantize_mask(soft_mask: Floats) -> Ints:
    """Convert a `soft_mask` in [0, 1] to uint8 in [0, MAX_MASK_VALUE]."""
    return np.asarray((soft_mask * MAX_MASK_VALUE).round(), np.uint8)


def dequantize_mask(mask: Ints) -> Floats:
    """Convert a uint8 `mask` in [0, MAX_MASK_VALUE] to float32 in [0, 1]."""
    return np.asarray(mask / np.float32(MAX_MASK_VALUE))


def build_slots(waveforms: Floats) -> Slots:
    """Quantize `waveforms` (2, samples), which have the level and margins of `Slots.waveforms`."""
    return Slots(quantize_waveforms(waveforms))


def create_silent_slots(frame_count: int) -> Slots:
    """Return all-zero slots with a constant mask of one half, as broadcast views."""
    sample_count = (frame_count + 2 * MARGIN_FRAMES) * HOP_LENGTH
    waveforms = np.broadcast_to(np.float16(0), (2, sample_count))
    return Slots(
        waveforms, np.broadcast_to(np.uint8(MAX_MASK_VALUE // 2), (frame_count, CHANNEL_COUNT))
    )


def compute_fade(start: int, stop: int, fade_in_frame: float, fade_out_frame: float) -> Floats:
    """Return a float32 trapezoidal gain for each sample of frames `start` to `stop`.

    The ramps are centered on `fade_in_frame` and `fade_out_frame`, so the gains of adjacent ranges
    sum to 1.
    """
    frames = np.arange(start * HOP_LENGTH, stop * HOP_LENGTH) / HOP_LENGTH
    distance = np.minimum(frames - fade_in_frame, fade_out_frame - frames)
    return np.asarray((0.5 + distance / (2 * MARGIN_FRAMES)).clip(0, 1), np.float32)
