"""Supplies a task's batches on the training device."""

import random
from collections import deque
from collections.abc import Iterator
from typing import Any

import torch
from threadpoolctl import threadpool_limits
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset

from cochannel_gui.training.data.speech_pool import SpeechPool
from cochannel_gui.training.tasks.base import Task

# The networks overfit to a mixture after one step, so its repeats must be many steps apart.
_REPLAY_MIXTURE_COUNT = 14000
_MIN_REPLAY_FILL_FRACTION = 0.25
_VALIDATION_BATCH_COUNT = 10


class _BatchDataset(IterableDataset[Any]):
    def __init__(self, task: Task[Any, Any], pool: SpeechPool, batch_size: int) -> None:
        self.task = task
        self.pool = pool
        self.batch_size = batch_size

    def __iter__(self) -> Iterator[Any]:
        while True:
            yield self.task.generate_batch(self.pool, self.batch_size)


def _initialize_worker(_worker_index: int) -> None:
    threadpool_limits(1)


def _move_batch(batch: Any, device: torch.device) -> Any:
    if isinstance(batch, Tensor):
        return batch.to(device)
    return batch._make(_move_batch(field, device) for field in batch)


def generate_batches[Batch](
    task: Task[Any, Batch],
    pool: SpeechPool,
    batch_size: int,
    device: torch.device,
    worker_count: int = 0,
    use_count: int = 1,
) -> Iterator[Batch]:
    """Yield training batches indefinitely, each `use_count` times on average.

    `pool` must be on the CPU unless `worker_count` is 0.
    """
    loader = DataLoader(
        _BatchDataset(task, pool, batch_size),
        batch_size=None,
        num_workers=worker_count,
        worker_init_fn=_initialize_worker,
    )
    capacity = _REPLAY_MIXTURE_COUNT // batch_size + 1 if use_count > 1 else 1
    replay_buffer: deque[Batch] = deque(maxlen=capacity)
    for batch in loader:
        replay_buffer.append(_move_batch(batch, device))
        yield replay_buffer[-1]
        if len(replay_buffer) > _MIN_REPLAY_FILL_FRACTION * capacity:
            yield from random.choices(replay_buffer, k=use_count - 1)


def generate_validation_set[Batch](
    task: Task[Any, Batch], pool: SpeechPool, batch_size: int, device: torch.device
) -> list[Batch]:
    """Generate the same batches in every run, preserving the caller's random state."""
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(0)
        return [
            _move_batch(task.generate_validation_batch(pool, batch_size), device)
            for _ in range(_VALIDATION_BATCH_COUNT)
        ]
