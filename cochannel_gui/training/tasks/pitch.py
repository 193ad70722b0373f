"""Trains the pitch network to estimate the pitch of both talkers."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from cochannel_gui.tandem.features import PITCH_BIN_COUNT, compute_pitch_inputs, hertz_to_pitch_bin
from cochannel_gui.training.data.mixture_sampler import generate_mixtures
from cochannel_gui.training.data.mixtures import split_batch
from cochannel_gui.training.data.speech_pool import SpeechPool
from cochannel_gui.training.data.talker_pairs import draw_perturbed_pairs
from cochannel_gui.training.networks.pitch import PitchNetwork
from cochannel_gui.training.tasks.base import Task, use_mixed_precision

_FRAME_COUNT = 150
_TARGET_DEVIATION_BINS = 0.8
_MAX_TARGET_DISTANCE_BINS = 6
_LOUDNESS_EXPONENT = 0.3
_SILENT_FRAME_WEIGHT = 0.3
_LOSS_WEIGHT = 10


class PitchBatch(NamedTuple):
    """The inputs and targets of the pitch network."""

    inputs: Tensor  # (mixtures, frames, PITCH_BIN_COUNT, PITCH_INPUT_COUNT); bfloat16 saves memory
    salience: Tensor  # (mixtures, frames, PITCH_BIN_COUNT)
    loudness: Tensor  # (mixtures, frames)


class PitchTask(Task[PitchNetwork, PitchBatch]):
    """Binary classification of each pitch bin in each frame."""

    cpu_batch_size = 6
    cuda_batch_size = 6

    def create_network(self, talker_count: int) -> PitchNetwork:
        """Create the pitch network, which does not depend on `talker_count`."""
        return PitchNetwork()

    def generate_batch(self, pool: SpeechPool, mixture_count: int) -> PitchBatch:
        """Generate mixtures whose target salience is a Gaussian around each source's pitch."""
        pairs = draw_perturbed_pairs(pool, mixture_count)
        mixtures = split_batch(generate_mixtures(pool, pairs, _FRAME_COUNT))
        inputs = np.stack(
            [compute_pitch_inputs(mixture.samples, 0, _FRAME_COUNT) for mixture in mixtures]
        )
        pitch_bins = np.stack([hertz_to_pitch_bin(mixture.pitch) for mixture in mixtures])
        distances = abs(pitch_bins[..., None] - np.arange(PITCH_BIN_COUNT)).min(axis=1)
        distances = distances.clip(max=_MAX_TARGET_DISTANCE_BINS)
        power = np.stack([mixture.power.sum(axis=0) for mixture in mixtures])
        return PitchBatch(
            torch.from_numpy(inputs).bfloat16(),
            torch.from_numpy(np.exp(-((distances / _TARGET_DEVIATION_BINS) ** 2) / 2)).float(),
            torch.from_numpy(power**_LOUDNESS_EXPONENT),
        )

    def compute_losses(self, network: PitchNetwork, batch: PitchBatch) -> dict[str, Tensor]:
        """Return the binary cross-entropy of the salience, weighted by loudness."""
        with use_mixed_precision(batch.inputs.device):
            logits = network(batch.inputs.float())
        # Errors in loud frames are more audible, so they have more weight.
        loudness = batch.loudness[..., None] / (batch.loudness.mean() + 1e-9)
        weights = _SILENT_FRAME_WEIGHT + (1 - _SILENT_FRAME_WEIGHT) * loudness
        loss = binary_cross_entropy_with_logits(logits.float(), batch.salience, weights)
        return {"salience": _LOSS_WEIGHT * loss}
