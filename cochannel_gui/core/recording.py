"""A mono recording, at its original sample rate and at the 16 kHz of the analysis."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import soxr

from cochannel_gui.auditory.filterbank import HOP_LENGTH, SAMPLE_RATE, count_frames
from cochannel_gui.errors import CochannelError
from cochannel_gui.utils.arrays import Floats, cached_array, freeze_arrays

MAX_DURATION_HOURS = 3
MIN_DURATION_SECONDS = 0.1
_MIN_SAMPLE_RATE_HERTZ = 2000
_MAX_SAMPLE_RATE_HERTZ = 768000
_MAX_SAMPLE_MAGNITUDE = 1e12


@dataclass(frozen=True, eq=False)
class Recording:
    """Mono samples, and metadata on how they were read."""

    samples: Floats  # float32 (samples,), without DC offset
    sample_rate: int  # Hz
    name: str = "recording"
    channel_count: int = 1  # before the mixdown
    mixdown: str = ""  # tells the user which channels were mixed; empty for mono input
    notes: tuple[str, ...] = ()  # messages for the user about how it was read
    track_names: tuple[str, ...] = ()  # of the audio tracks in its file

    def __post_init__(self) -> None:
        freeze_arrays(self.samples)

    @property
    def duration_seconds(self) -> float:
        """The duration of `samples`."""
        return len(self.samples) / self.sample_rate

    def resample_to(self, sample_rate: int) -> Floats:
        """Return the samples at `sample_rate`: `samples` itself if the rate is already equal."""
        if self.sample_rate == sample_rate:
            return self.samples
        return np.asarray(soxr.resample(self.samples, self.sample_rate, sample_rate))

    @cached_array
    def analysis_samples(self) -> Floats:
        """float32 (samples,) at 16 kHz."""
        return self.resample_to(SAMPLE_RATE)

    @property
    def frame_count(self) -> int:
        """The number of analysis frames, which are 10 ms apart."""
        return count_frames(len(self.analysis_samples))

    @property
    def _hops(self) -> Floats:
        """(hops, HOP_LENGTH): `analysis_samples` without an incomplete last hop."""
        sample_count = len(self.analysis_samples) // HOP_LENGTH * HOP_LENGTH
        return self.analysis_samples[:sample_count].reshape(-1, HOP_LENGTH)

    @cached_array
    def hop_extremes(self) -> Floats:
        """(2, hops): the minimum and the maximum sample of each 10 ms hop."""
        return np.stack([self._hops.min(axis=1), self._hops.max(axis=1)])

    @cached_array
    def hop_power(self) -> Floats:
        """float64 (hops,): the mean square of each 10 ms hop."""
        return np.asarray(np.einsum("ij,ij->i", self._hops, self._hops) / HOP_LENGTH, float)

    @cached_property
    def level(self) -> float:
        """The RMS amplitude without pauses, or 1 for a silent recording."""
        return compute_active_level(self.hop_power) or 1.0

    @cached_property
    def peak(self) -> float:
        """The maximum magnitude of `samples`."""
        return float(max(self.samples.max(), -self.samples.min()))


def compute_active_level(hop_power: Floats) -> float:
    """Return the RMS amplitude without pauses, from the mean square (hops,) of each hop.

    Power is clipped relative to its 90th percentile, so that a transient cannot set the level.
    """
    if not hop_power.any():
        return 0.0
    clipped_power = np.minimum(hop_power, 30 * np.percentile(hop_power[hop_power > 0], 90))
    return float(np.sqrt(clipped_power[clipped_power > 0.01 * clipped_power.mean()].mean()))


def is_too_long(duration_seconds: float) -> bool:
    """Return whether `duration_seconds` exceeds MAX_DURATION_HOURS by more than a second."""
    return duration_seconds > MAX_DURATION_HOURS * 3600 + 1


def check_duration_and_rate(duration_seconds: float, sample_rate: float) -> None:
    """Raise `CochannelError` if either is unsupported. The duration may be a lower bound."""
    is_in_range = _MIN_SAMPLE_RATE_HERTZ <= sample_rate <= _MAX_SAMPLE_RATE_HERTZ
    if not is_in_range or sample_rate != int(sample_rate):
        raise CochannelError(
            f"the sample rate must be an integer from {_MIN_SAMPLE_RATE_HERTZ} to "
            f"{_MAX_SAMPLE_RATE_HERTZ} Hz, got {sample_rate}"
        )
    if is_too_long(duration_seconds):
        raise CochannelError(
            f"its duration, at least {duration_seconds:.0f} s, is longer than the limit of "
            f"{MAX_DURATION_HOURS} hours; split it into shorter recordings"
        )


def check_samples(samples: Floats) -> None:
    """Raise `CochannelError` if a sample is NaN, infinite or of excessive magnitude."""
    is_valid = abs(samples) < _MAX_SAMPLE_MAGNITUDE
    if not is_valid.all():
        raise CochannelError(
            "it holds samples that are not finite or are too large: their magnitude must be "
            f"below {_MAX_SAMPLE_MAGNITUDE:g}, got {samples.flat[is_valid.argmin()]:g}"
        )
