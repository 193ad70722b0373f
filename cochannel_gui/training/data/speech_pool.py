"""Clean speech and its reference pitch, stored on the training device and resampled on demand."""

import math
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from torch import Tensor

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.training.data.corpus import load_reference_pitch, read_talker
from cochannel_gui.utils.arrays import Floats

MAX_SPEED = 1.5  # relative to the recorded speed
_OVERSAMPLING_FACTOR = 4  # sufficient for linear interpolation between samples
_MAX_RELATIVE_PITCH_STEP = 0.2  # a larger change between frames is not interpolated
_DURATION_EXPONENT = 0.6  # below 1, so that a few long recordings do not dominate


def _gather_neighbors(values: Tensor, positions: Tensor) -> tuple[Tensor, Tensor]:
    indices = positions.long()
    return values.gather(-1, indices), values.gather(-1, indices + 1)


def _resample_signals(signals: Tensor, positions: Tensor) -> Tensor:
    """Interpolate `signals` at `positions`, which are in samples."""
    spectra = torch.fft.rfft(signals, norm="forward")
    oversampled = torch.fft.irfft(spectra, _OVERSAMPLING_FACTOR * signals.shape[-1], norm="forward")
    positions = positions * _OVERSAMPLING_FACTOR
    return torch.lerp(*_gather_neighbors(oversampled, positions), positions.frac())


def _resample_pitch(pitch: Tensor, positions: Tensor) -> Tensor:
    """Interpolate `pitch` at `positions`, which are in frames, except across discontinuities."""
    left, right = _gather_neighbors(pitch, positions)
    nearest = pitch.gather(-1, positions.round().long())
    is_continuous = (right - left).abs() < _MAX_RELATIVE_PITCH_STEP * nearest
    return left.lerp(right, positions.frac()).where(is_continuous, nearest)


class SpeechPool:
    """The speech of `talkers`, each a signal (frames * HOP_LENGTH,) and its pitch (frames,) in Hz.

    Attributes:
        sampling_weights: (talkers,), the relative probability of drawing each talker.
        log_median_pitch: (talkers,), the natural logarithm of the median pitch in Hz.
    """

    def __init__(self, talkers: Iterable[tuple[Floats, Floats]], device: torch.device) -> None:
        framed_signals, pitch_tracks = [], []
        for signal, pitch in talkers:
            samples = torch.tensor(signal, dtype=torch.float16)
            framed_signals.append(samples.view(len(pitch), HOP_LENGTH))
            pitch_tracks.append(torch.tensor(pitch, dtype=torch.float32))
        self.device = device
        self.talker_count = len(pitch_tracks)
        self._frame_samples = torch.cat(framed_signals).to(device)
        self._pitch = torch.cat(pitch_tracks).to(device)
        self._frame_counts = torch.tensor([len(track) for track in pitch_tracks], device=device)
        self._frame_offsets = self._frame_counts.cumsum(0) - self._frame_counts
        self.sampling_weights = self._frame_counts**_DURATION_EXPONENT
        median_pitch = torch.stack([track[track > 0].median() for track in pitch_tracks])
        self.log_median_pitch = median_pitch.log().to(device)

    def draw_excerpts(
        self, talker_indices: Tensor, speeds: Tensor, frame_count: int
    ) -> tuple[Tensor, Tensor]:
        """Draw signals (..., frame_count * HOP_LENGTH) and pitch (..., frame_count) in Hz.

        `speeds` has the shape of `talker_indices` and is at most `MAX_SPEED`. An excerpt starts at
        a random offset, and wraps around at the end of its talker's speech.
        """
        talker_indices, speeds = talker_indices[..., None], speeds[..., None]
        talker_frame_counts = self._frame_counts[talker_indices]
        starts = torch.rand_like(speeds, dtype=torch.float64) * talker_frame_counts
        offsets = torch.arange(math.ceil(MAX_SPEED * frame_count) + 2, device=self.device)
        frame_indices = (
            self._frame_offsets[talker_indices] + (starts.long() + offsets) % talker_frame_counts
        )
        # The position of each output sample within `frame_indices`, in frames.
        times = torch.arange(frame_count * HOP_LENGTH, device=self.device) / HOP_LENGTH
        positions = starts.frac().float() + speeds * times
        samples = self._frame_samples[frame_indices].flatten(-2).float()
        signals = _resample_signals(samples, positions * HOP_LENGTH)
        pitch = _resample_pitch(self._pitch[frame_indices], positions[..., ::HOP_LENGTH])
        return signals, speeds * pitch


def load_pool(talker_directories: list[Path], device: torch.device) -> SpeechPool:
    """Read the speech and reference pitch of each talker into a pool on `device`."""
    with ThreadPoolExecutor() as executor:
        signals = executor.map(read_talker, talker_directories, buffersize=16)
        talkers = (
            (signal, load_reference_pitch(directory, signal))
            for directory, signal in zip(talker_directories, signals, strict=True)
        )
        return SpeechPool(talkers, device)
