"""Writes the talkers' waveforms as WAV or FLAC files, one block at a time."""

import math
import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np
import soundfile

from cochannel_gui.core.separation import Separation
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.atomic_write import atomic_write
from cochannel_gui.pipeline.waveforms import iter_talker_blocks
from cochannel_gui.settings import Stage
from cochannel_gui.utils.cancellation import CancelCheck, never_cancel

_MAX_WAV_DATA_BYTES = 2**32 - 4096  # a RIFF header states at most 4 GiB
_MAX_FLAC_RATE_FIELD = 2**16 - 1  # a frame header states the rate in Hz or in tens of Hz
_INT16_SCALE = 2**15
_MAX_INT16_AMPLITUDE = (_INT16_SCALE - 1) / _INT16_SCALE


class SampleFormat(StrEnum):
    """The container and the sample type of an audio file."""

    FLOAT32 = "float32"  # WAV
    PCM16 = "pcm16"  # WAV
    FLAC = "flac"  # 16-bit

    @property
    def suffix(self) -> str:
        """The suffix of a file name."""
        return ".flac" if self == SampleFormat.FLAC else ".wav"

    @property
    def is_integer(self) -> bool:
        """Whether the amplitude is limited to full scale."""
        return self != SampleFormat.FLOAT32

    def check_sample_rate(self, sample_rate: int) -> None:
        """Raise `CochannelError` if this format cannot store `sample_rate`."""
        rate_field = sample_rate if sample_rate % 10 else sample_rate // 10
        if self == SampleFormat.FLAC and rate_field > _MAX_FLAC_RATE_FIELD:
            raise CochannelError(
                f"FLAC cannot store a sample rate of {sample_rate} Hz. Choose a WAV format."
            )


@dataclass(frozen=True)
class AudioOptions:
    """What is rendered, and how it is encoded."""

    stage: Stage = Stage.REFINED
    sample_format: SampleFormat = SampleFormat.FLOAT32
    sample_range: range | None = None  # at the recording's rate; None is the whole recording


def _encode_path(path: Path) -> str | bytes:
    """Convert `path` for soundfile, which cannot encode a POSIX name that is not UTF-8."""
    return str(path) if os.name == "nt" else os.fsencode(path)


def _open_file(
    path: Path, sample_format: SampleFormat, sample_rate: int, frame_count: int, channel_count: int
) -> soundfile.SoundFile:
    subtype, sample_size = ("PCM_16", 2) if sample_format.is_integer else ("FLOAT", 4)
    container = "WAV" if frame_count * channel_count * sample_size < _MAX_WAV_DATA_BYTES else "RF64"
    if sample_format == SampleFormat.FLAC:
        container = "FLAC"
    return soundfile.SoundFile(
        _encode_path(path), "w", sample_rate, channel_count, subtype, format=container
    )


def _write_blocks(
    separation: Separation,
    options: AudioOptions,
    paths: Sequence[Path],
    gain: float,
    check_cancelled: CancelCheck,
) -> float:
    """Return the peak amplitude before `gain`, which applies only to integer formats."""
    sample_rate, sample_format = separation.recording.sample_rate, options.sample_format
    indices = options.sample_range or range(len(separation.recording.samples))
    peak = 0.0
    with ExitStack() as stack:
        files = [
            stack.enter_context(
                _open_file(path, sample_format, sample_rate, len(indices), 2 // len(paths))
            )
            for path in paths
        ]
        for block in iter_talker_blocks(separation, options.stage, indices):
            check_cancelled()
            peak = max(peak, float(block.max()), -float(block.min()))
            if sample_format.is_integer:  # libsndfile would round WAV and FLAC differently
                block = np.rint(block * (gain * _INT16_SCALE))
                block = block.clip(-_INT16_SCALE, _INT16_SCALE - 1).astype(np.int16)
            for file, channels in zip(files, np.split(block, len(files)), strict=True):
                file.write(channels.T)
    return peak


def write_talkers(
    separation: Separation,
    options: AudioOptions,
    paths: Sequence[Path],
    check_cancelled: CancelCheck = never_cancel,
) -> float:
    """Write a talker to each of two `paths`, or to each channel of one, and return the gain.

    The gain is 1 unless an integer format would clip. The files are then written a second time,
    with one gain for both talkers that puts the peak at full scale.
    """
    options.sample_format.check_sample_rate(separation.recording.sample_rate)
    gain = 1.0
    try:
        peak = _write_blocks(separation, options, paths, gain, check_cancelled)
        if options.sample_format.is_integer and peak > _MAX_INT16_AMPLITUDE:
            gain = _MAX_INT16_AMPLITUDE / peak
            _write_blocks(separation, options, paths, gain, check_cancelled)
    except soundfile.LibsndfileError, AssertionError:  # soundfile asserts on a short write
        raise OSError(0, "The disk is full or failing") from None
    return gain


def describe_gain(gain: float) -> str:
    """Return a note for the user on a result of `write_talkers`, which is empty for 1."""
    if gain == 1:
        return ""
    attenuation_db = max(-20 * math.log10(gain), 0.01)
    return f"The exported talkers were turned down by {attenuation_db:.2f} dB to avoid clipping."


def export_talkers(
    separation: Separation,
    options: AudioOptions,
    paths: Sequence[Path],
    check_cancelled: CancelCheck = never_cancel,
) -> float:
    """Like `write_talkers`, but replace `paths` only once all the files are complete."""
    with ExitStack() as stack:
        temporary_paths = [stack.enter_context(atomic_write(path)) for path in paths]
        return write_talkers(separation, options, temporary_paths, check_cancelled)
