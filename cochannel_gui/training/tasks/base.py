"""The interface between the training loop and a model."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from cochannel_gui.training.data.speech_pool import SpeechPool


class Task[Network: nn.Module, Batch](ABC):
    """The network, data, losses and hyperparameters of one model.

    A `Batch` is a named tuple of tensors, or of other such tuples. Batch sizes count mixtures.
    """

    cpu_batch_size: int
    cuda_batch_size: int
    batch_size_multiple = 1
    default_learning_rate = 4e-3
    muon_weight_decay = 0.03
    adamw_weight_decay = 0.0
    max_gradient_norm = 1.0

    @abstractmethod
    def create_network(self, talker_count: int) -> Network:
        """Create an untrained network, for a training set of `talker_count` talkers."""

    def compile_network(self, network: Network) -> None:  # noqa: B027
        """Compile `network` in place for CUDA. By default it is not compiled."""

    @abstractmethod
    def generate_batch(self, pool: SpeechPool, mixture_count: int) -> Batch:
        """Generate a random training batch."""

    def generate_validation_batch(self, pool: SpeechPool, mixture_count: int) -> Batch:
        """Generate a random validation batch, by default from the training distribution."""
        return self.generate_batch(pool, mixture_count)

    @abstractmethod
    def compute_losses(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        """Return weighted scalar losses by name. Training minimizes their sum."""

    def compute_metrics(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        """Return scalar metrics of a validation batch by name, by default the losses."""
        return self.compute_losses(network, batch)


def use_mixed_precision(device: torch.device) -> torch.autocast:
    """Autocast to bfloat16, except on a CPU that emulates it, where it is ten times slower."""
    is_native = device.type != "cpu" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=is_native)
