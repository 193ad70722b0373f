"""Trains the separator to extract the source that each row of a pitch guide belongs to."""

import torch
from torch import Tensor

from cochannel_gui.training.data.contours import track_guide
from cochannel_gui.training.data.mixture_sampler import generate_clean_mixtures, generate_mixtures
from cochannel_gui.training.data.mixtures import MixtureBatch, split_batch
from cochannel_gui.training.data.sampling import draw_bernoulli
from cochannel_gui.training.data.speech_pool import SpeechPool
from cochannel_gui.training.data.talker_pairs import TalkerPairs, draw_perturbed_pairs
from cochannel_gui.training.networks.separator import SeparatorNetwork
from cochannel_gui.training.tasks.base import Task, use_mixed_precision
from cochannel_gui.training.tasks.separator_losses import compute_separator_losses
from cochannel_gui.training.transform import compute_spectra, invert_spectra

_FRAME_COUNT = 400
_VALIDATION_FRAME_COUNT = 300
_GUIDED_PROBABILITY = 0.9
_TRACKED_PROBABILITY = 0.3  # given a guide; the other guides are simulated, which is cheaper


def _track_guides(batch: MixtureBatch, is_tracked: list[bool]) -> None:
    """Replace the simulated guides of the selected mixtures by tracked guides, in place."""
    for index, mixture in enumerate(split_batch(batch)):
        if is_tracked[index]:
            batch.guides[index].copy_(torch.from_numpy(track_guide(mixture)))


def compute_si_sdr(estimates: Tensor, sources: Tensor) -> Tensor:
    """Return the SI-SDR (mixtures,) in dB, averaged over the slots in their best permutation.

    `estimates` and `sources` are (mixtures, 2, samples).
    """
    permutations = torch.stack([estimates, estimates.flip(1)])
    target_fractions = torch.cosine_similarity(permutations, sources, dim=3).square()
    ratios = (target_fractions + 1e-8) / ((1 - target_fractions).clamp(min=0) + 1e-8)
    return 10 * ratios.log10().mean(2).amax(0)


class SeparatorTask(Task[SeparatorNetwork, MixtureBatch]):
    """Separation of two sources, with or without a pitch guide."""

    cpu_batch_size = 4
    cuda_batch_size = 24
    batch_size_multiple = 2
    default_learning_rate = 3e-3
    muon_weight_decay = 0.1
    adamw_weight_decay = 0.02
    max_gradient_norm = 5.0

    def create_network(self, talker_count: int) -> SeparatorNetwork:
        """Create the separator, which does not depend on `talker_count`."""
        return SeparatorNetwork()

    def compile_network(self, network: SeparatorNetwork) -> None:
        """Compile each layer and head of `network` separately."""
        # Equal layers reuse one compilation, which is faster than compiling the whole network.
        for module in (network.encoder, *network.layers, network.filter_head, network.frame_head):
            module.compile(dynamic=False)

    def generate_batch(self, pool: SpeechPool, mixture_count: int) -> MixtureBatch:
        """Generate a batch whose two halves have the same talker pairs, for the embedding loss."""
        pairs = draw_perturbed_pairs(pool, mixture_count // 2)
        repeated_pairs = TalkerPairs._make(field.repeat(2, 1) for field in pairs)
        batch = generate_mixtures(pool, repeated_pairs, _FRAME_COUNT)
        is_guided = draw_bernoulli(_GUIDED_PROBABILITY, mixture_count)
        is_tracked = is_guided & draw_bernoulli(_TRACKED_PROBABILITY, mixture_count)
        _track_guides(batch, is_tracked.tolist())
        batch.guides[~is_guided] = 0
        return batch

    def generate_validation_batch(self, pool: SpeechPool, mixture_count: int) -> MixtureBatch:
        """Generate clean mixtures with tracked guides."""
        batch = generate_clean_mixtures(pool, mixture_count, _VALIDATION_FRAME_COUNT)
        _track_guides(batch, [True] * mixture_count)
        return batch

    def compute_losses(self, network: SeparatorNetwork, batch: MixtureBatch) -> dict[str, Tensor]:
        """Return the waveform, magnitude, pitch and embedding losses."""
        spectra = compute_spectra(batch.samples)
        with use_mixed_precision(spectra.device):
            output = network(spectra, batch.guides)
        return compute_separator_losses(output, batch)

    def compute_metrics(self, network: SeparatorNetwork, batch: MixtureBatch) -> dict[str, Tensor]:
        """Return the mean SI-SDR in dB."""
        output = network(compute_spectra(batch.samples), batch.guides)
        return {"SI-SDR": compute_si_sdr(invert_spectra(output.spectra), batch.sources).mean()}
