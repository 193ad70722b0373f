"""Runs the separator, which splits a signal into two slots along two pitch tracks.

A slot holds one talker at a time, but not always the same one: the grouping assigns the talker.
"""

from typing import NamedTuple

import numpy as np

from cochannel_gui.auditory.filterbank import count_frames
from cochannel_gui.tandem.features import PITCH_BIN_COUNT, pitch_bin_to_hertz
from cochannel_gui.tandem.transform import compute_spectrum, invert_spectrum
from cochannel_gui.utils.arrays import Floats, slice_with_padding
from cochannel_gui.utils.inference import run_network

FRAMES_PER_STEP = 2
MARGIN_FRAMES = 2  # of waveform on each side of an estimate, for cross-fades
_MIN_CONTEXT_FRAMES = MARGIN_FRAMES + 2  # beyond either end of the signal
_MAX_CONTEXT_FRAMES = 20  # of input on each side of the requested frames
_MAX_UNVOICED_PROBABILITY = 0.5


class SlotEstimate(NamedTuple):
    """The separator's output for a range of frames."""

    waveforms: Floats  # (2, samples) at the signal's level, with MARGIN_FRAMES on each side
    pitch: Floats  # (2, frames): the pitch estimated in each slot, in Hz, or 0


def decode_pitch(logits: Floats) -> Floats:
    """Return pitch in Hz, or 0, from `logits` (..., PITCH_BIN_COUNT + 1).

    The last class means unvoiced. The pitch is the weighted mean of the 5 bins around the mode.
    """
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    is_voiced = weights[..., -1] < _MAX_UNVOICED_PROBABILITY * weights.sum(axis=-1)
    pitch_bins = np.arange(PITCH_BIN_COUNT, dtype=np.float32)
    weights = weights[..., :-1] + np.float32(1e-20)
    weights *= abs(pitch_bins - weights.argmax(axis=-1, keepdims=True)) <= 2
    mean_bins = weights @ pitch_bins / weights.sum(axis=-1)
    return np.asarray(is_voiced * pitch_bin_to_hertz(mean_bins), np.float32)


def run_separator(signal: Floats, rms: float, start: int, stop: int, guide: Floats) -> SlotEstimate:
    """Separate frames `start` to `stop` of a 16 kHz signal whose RMS in that range is `rms`.

    `guide` (2, frames) is the pitch track in Hz that conditions each slot.
    """
    input_start = max(start - _MAX_CONTEXT_FRAMES, -_MIN_CONTEXT_FRAMES)
    input_stop = min(stop + _MAX_CONTEXT_FRAMES, count_frames(len(signal)) + _MIN_CONTEXT_FRAMES)
    input_stop += (input_start - input_stop) % FRAMES_PER_STEP
    spectra, pitch_logits = run_network(
        "separator",
        spectrum=compute_spectrum(signal, input_start, input_stop) / np.float32(rms),
        guide=slice_with_padding(guide.T, input_start - start, input_stop - start).T,
    )
    frames = slice(start - input_start, stop - input_start)
    padded_frames = slice(frames.start - MARGIN_FRAMES - 1, frames.stop + MARGIN_FRAMES + 2)
    waveforms = invert_spectrum(spectra[:, padded_frames]) * np.float32(rms)
    return SlotEstimate(waveforms, decode_pitch(pitch_logits[:, frames]))
