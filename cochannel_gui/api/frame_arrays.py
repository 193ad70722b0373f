"""A separation's arrays over the frames [`start`, `stop`), with time on the last axis."""

from typing import NamedTuple

import numpy as np

from cochannel_gui.auditory.filterbank import CENTER_FREQUENCIES, FRAME_RATE
from cochannel_gui.core.separation import Separation
from cochannel_gui.io.pitch.writer import build_talker_pitch
from cochannel_gui.pipeline.masks import compute_masks, concatenate_masks
from cochannel_gui.settings import Stage
from cochannel_gui.utils.arrays import Floats


class Cochleagram(NamedTuple):
    """The mixture's energy in each time-frequency unit, with its axes."""

    # float32 (channels, frames), in steps of 0.5 dB, of the recording scaled to an RMS of 1.
    energy: Floats
    times: Floats  # (frames,): each frame's center in seconds
    frequencies: Floats  # (channels,): each channel's center in Hz


def build_cochleagram(separation: Separation, start: int, stop: int) -> Cochleagram:
    """Return the cochleagram that the window shows."""
    (energy,) = concatenate_masks(
        separation, lambda index: separation.sections[index].energy[None], 1, start, stop
    )
    return Cochleagram(energy.T, np.arange(start, stop) / FRAME_RATE, CENTER_FREQUENCIES.copy())


def build_masks(separation: Separation, stage: Stage, start: int, stop: int) -> Floats:
    """Return both talkers' masks (2, channels, frames)."""
    return compute_masks(separation, stage, start, stop).transpose(0, 2, 1)


def build_pitch_tracks(separation: Separation, start: int, stop: int) -> Floats:
    """Return both talkers' pitch (2, frames) in Hz, or 0 where the talker is unvoiced."""
    return np.stack([build_talker_pitch(separation, talker)[start:stop] for talker in (0, 1)])
