"""Training mixtures, as a batch of tensors and as individual arrays on the CPU."""

from typing import NamedTuple

from torch import Tensor

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.tandem.transform import BIN_COUNT, WINDOW_SIZE
from cochannel_gui.training.data.talker_pairs import TalkerPairs
from cochannel_gui.training.transform import compute_spectra
from cochannel_gui.utils.arrays import Floats

_MAX_HARMONIC_BAND_HERTZ = 2100  # excludes most of the power of fricatives
_HARMONIC_BAND_BIN_COUNT = _MAX_HARMONIC_BAND_HERTZ * WINDOW_SIZE // SAMPLE_RATE


class MixtureBatch(NamedTuple):
    """Mixtures of two sources, with their targets."""

    samples: Tensor  # (mixtures, samples): the sum of the sources and any background
    sources: Tensor  # (mixtures, 2, samples)
    pitch: Tensor  # (mixtures, 2, frames) in Hz, or 0 where unvoiced
    guides: Tensor  # as `pitch`, with a tracker's errors; all 0 for an unguided mixture
    talker_pairs: TalkerPairs


class TrainingMixture(NamedTuple):
    """One row of a `MixtureBatch`, as arrays for the code that inference also uses."""

    samples: Floats  # (samples,)
    pitch: Floats  # (2, frames) in Hz, or 0 where unvoiced
    guide: Floats  # as `pitch`, with a tracker's errors
    power: Floats  # (2, frames) of each source
    harmonic_power: Floats  # the part of `power` below _MAX_HARMONIC_BAND_HERTZ


def split_batch(batch: MixtureBatch) -> list[TrainingMixture]:
    """Return the rows of `batch`. If it is on the CPU, they are views of its tensors."""
    bin_power = compute_spectra(batch.sources).square().sum(4) / BIN_COUNT
    power = bin_power.sum(3)
    harmonic_power = bin_power[..., :_HARMONIC_BAND_BIN_COUNT].sum(3)
    fields = batch.samples, batch.pitch, batch.guides, power, harmonic_power
    return list(map(TrainingMixture, *(field.cpu().numpy() for field in fields), strict=True))
