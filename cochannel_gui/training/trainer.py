"""A training loop that runs for a fixed duration and resumes from its checkpoint."""

import logging
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from cochannel_gui.training.muon import Muon
from cochannel_gui.training.tasks.base import Task

_CHECKPOINT_INTERVAL_SECONDS = 60
_WARM_UP_STEP_COUNT = 200
_DECAY_FRACTION = 0.75  # of the training time, at its end
_MIN_MUON_DIMENSION = 16
_ADAMW_BETAS = (0.9, 0.99)
_OPTIMIZERS_KEY = "optimisers"  # the spelling in saved checkpoints

_logger = logging.getLogger(__name__)


def compute_learning_rate_factor(step_count: int, progress: float) -> float:
    """Warm up linearly over `step_count`, hold at 1, and decay linearly to 0 at `progress` 1."""
    return min((step_count + 1) / _WARM_UP_STEP_COUNT, 1, (1 - progress) / _DECAY_FRACTION)


def _create_optimizers(task: Task[Any, Any], network: nn.Module) -> list[torch.optim.Optimizer]:
    """Assign the weight matrices to Muon, and all other parameters to AdamW."""
    matrices: list[Tensor] = []
    other_parameters: list[Tensor] = []
    for parameter in network.parameters():
        is_matrix = parameter.ndim == 2 and min(parameter.shape) >= _MIN_MUON_DIMENSION
        (matrices if is_matrix else other_parameters).append(parameter)
    return [
        Muon(matrices, task.muon_weight_decay),
        torch.optim.AdamW(
            other_parameters, betas=_ADAMW_BETAS, weight_decay=task.adamw_weight_decay
        ),
    ]


def _average_scalars(rows: list[dict[str, Tensor]]) -> dict[str, Tensor]:
    return {name: torch.stack([row[name] for row in rows]).nanmean() for name in rows[0]}


def _format_scalars(scalars: dict[str, Tensor]) -> str:
    return ", ".join(f"{name} {value:.4f}" for name, value in scalars.items())


class Trainer[Batch]:
    """The state of a training run. It is loaded from `checkpoint_path` if that file exists."""

    def __init__(self, task: Task[Any, Batch], network: nn.Module, checkpoint_path: Path) -> None:
        self.task = task
        self.network = network
        self.checkpoint_path = checkpoint_path
        self.optimizers = _create_optimizers(task, network)
        self.step_count = 0
        self.elapsed_seconds = 0.0
        if checkpoint_path.exists():
            self._load_checkpoint()

    def _load_checkpoint(self) -> None:
        state = torch.load(self.checkpoint_path, map_location="cpu")
        self.network.load_state_dict(state["network"])
        for optimizer, optimizer_state in zip(self.optimizers, state[_OPTIMIZERS_KEY], strict=True):
            optimizer.load_state_dict(optimizer_state)
        self.step_count = state["step_count"]
        self.elapsed_seconds = state["elapsed_seconds"]
        _logger.info("Resuming from %s at step %d", self.checkpoint_path, self.step_count)

    def save_checkpoint(self) -> None:
        """Replace the file at `checkpoint_path` atomically."""
        state = {
            "network": self.network.state_dict(),
            _OPTIMIZERS_KEY: [optimizer.state_dict() for optimizer in self.optimizers],
            "step_count": self.step_count,
            "elapsed_seconds": self.elapsed_seconds,
        }
        temporary_path = self.checkpoint_path.with_suffix(".part")
        torch.save(state, temporary_path)
        temporary_path.replace(self.checkpoint_path)

    def run_step(self, batch: Batch, learning_rate: float) -> dict[str, Tensor]:
        """Update the network once, and return its losses on `batch` before the update."""
        losses = self.task.compute_losses(self.network, batch)
        self.network.zero_grad()
        torch.stack([*losses.values()]).sum().backward()
        gradient_norm = nn.utils.clip_grad_norm_(
            self.network.parameters(), self.task.max_gradient_norm
        )
        if gradient_norm.isfinite():
            for optimizer in self.optimizers:
                optimizer.param_groups[0]["lr"] = learning_rate
                optimizer.step()
        else:
            _logger.warning("Skipped step %d: the gradient is not finite", self.step_count)
        self.step_count += 1
        return {name: loss.detach() for name, loss in losses.items()}

    def train_network(
        self,
        batches: Iterator[Batch],
        validation_set: list[Batch],
        total_seconds: float,
        peak_learning_rate: float,
    ) -> None:
        """Train until `elapsed_seconds`, which excludes validation, reaches `total_seconds`."""
        while self.elapsed_seconds < total_seconds:
            start_time = time.monotonic() - self.elapsed_seconds
            interval_end = min(self.elapsed_seconds + _CHECKPOINT_INTERVAL_SECONDS, total_seconds)
            step_losses = []
            while self.elapsed_seconds < interval_end:
                factor = compute_learning_rate_factor(
                    self.step_count, self.elapsed_seconds / total_seconds
                )
                step_losses.append(self.run_step(next(batches), factor * peak_learning_rate))
                self.elapsed_seconds = time.monotonic() - start_time
            metrics = self.compute_metrics(validation_set)
            _logger.info(
                "%.1f min, step %d: %s; validation: %s",
                self.elapsed_seconds / 60,
                self.step_count,
                _format_scalars(_average_scalars(step_losses)),
                _format_scalars(metrics),
            )
            # Raising before the save keeps the last checkpoint of a run that has diverged.
            if not all(value.isfinite() for value in metrics.values()):
                raise FloatingPointError(
                    f"validation metrics must be finite, got {_format_scalars(metrics)} "
                    f"at step {self.step_count}; resume with a lower --rate"
                )
            self.save_checkpoint()

    @torch.no_grad()
    def compute_metrics(self, batches: list[Batch]) -> dict[str, Tensor]:
        """Return the task's metrics in evaluation mode, averaged over `batches`."""
        self.network.eval()
        # The shapes differ from those of training, and would cause a recompilation.
        with torch.compiler.set_stance("force_eager"):
            rows = [self.task.compute_metrics(self.network, batch) for batch in batches]
        self.network.train()
        return _average_scalars(rows)
