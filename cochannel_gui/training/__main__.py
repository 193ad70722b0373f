"""The command line: python -m cochannel_gui.training TASK SPEECH WORK --minutes M"""

import argparse
import logging
import math
from pathlib import Path
from typing import Any

import torch
from torch import nn

from cochannel_gui.training.data.corpus import split_talkers
from cochannel_gui.training.data.speech_pool import SpeechPool, load_pool
from cochannel_gui.training.loader import generate_batches, generate_validation_set
from cochannel_gui.training.onnx_export import export_network
from cochannel_gui.training.onnx_import import load_onnx_weights
from cochannel_gui.training.tasks.base import Task
from cochannel_gui.training.tasks.pitch import PitchTask
from cochannel_gui.training.tasks.separator import SeparatorTask
from cochannel_gui.training.tasks.voice import VoiceTask
from cochannel_gui.training.trainer import Trainer
from cochannel_gui.utils.inference import MODEL_DIRECTORY

# By the stem of the model's file name.
TASKS: dict[str, Task[Any, Any]] = {
    "pitch": PitchTask(),
    "voice": VoiceTask(),
    "separator": SeparatorTask(),
}
_MIN_TALKER_COUNT = 2  # in the training set and in the validation set


def _create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Train a model. Run it again to resume.")
    parser.add_argument("task", choices=TASKS)
    parser.add_argument(
        "speech_directory",
        metavar="speech",
        type=Path,
        help="a directory with a directory for each talker",
    )
    parser.add_argument(
        "output_directory",
        metavar="work",
        type=Path,
        help="a directory for TASK.checkpoint and TASK.onnx",
    )
    parser.add_argument(
        "--minutes", type=float, required=True, help="total training time, including earlier runs"
    )
    parser.add_argument("--from-bundled", action="store_true", help="start from the bundled model")
    parser.add_argument(
        "--rate",
        dest="peak_learning_rate",
        metavar="RATE",
        type=float,
        help="peak learning rate (default: by task)",
    )
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument(
        "--batch",
        dest="batch_size",
        metavar="BATCH",
        type=int,
        help="scenes per step (default: by task and device)",
    )
    parser.add_argument(
        "--workers",
        dest="worker_count",
        metavar="WORKERS",
        type=int,
        default=0,
        help="processes that generate batches",
    )
    parser.add_argument(
        "--sights",
        dest="use_count",
        metavar="SIGHTS",
        type=int,
        default=1,
        help="mean number of uses of each batch",
    )
    return parser


def _apply_task_defaults(options: argparse.Namespace, task: Task[Any, Any]) -> None:
    if options.batch_size is None:
        is_cuda = options.device == "cuda"
        options.batch_size = task.cuda_batch_size if is_cuda else task.cpu_batch_size
    if options.peak_learning_rate is None:
        options.peak_learning_rate = task.default_learning_rate


def _check_options(options: argparse.Namespace, task: Task[Any, Any]) -> None:
    for name, value, minimum in (
        ("--minutes", options.minutes, 0),
        ("--rate", options.peak_learning_rate, 0),
        ("--batch", options.batch_size, 1),
        ("--workers", options.worker_count, 0),
        ("--sights", options.use_count, 1),
    ):
        if not minimum <= value < math.inf:
            raise ValueError(f"{name} must be finite and at least {minimum}, got {value}")
    if options.batch_size % task.batch_size_multiple:
        raise ValueError(
            f"--batch must be a multiple of {task.batch_size_multiple} "
            f"for the {options.task} task, got {options.batch_size}"
        )
    if options.device == "cuda" and not torch.cuda.is_available():
        raise ValueError("--device is cuda, but torch finds no CUDA device; use --device cpu")


def _load_pools(speech_directory: Path, device: torch.device) -> tuple[SpeechPool, SpeechPool]:
    """Return the training pool and the validation pool."""
    training_talkers, validation_talkers = split_talkers(speech_directory.absolute())
    if min(len(training_talkers), len(validation_talkers)) < _MIN_TALKER_COUNT:
        raise ValueError(
            f"{speech_directory} has {len(training_talkers)} training and "
            f"{len(validation_talkers)} validation talkers (those in validation.txt); "
            f"expected at least {_MIN_TALKER_COUNT} of each"
        )
    return load_pool(training_talkers, device), load_pool(validation_talkers, device)


def _prepare_network(
    options: argparse.Namespace, task: Task[Any, Any], talker_count: int
) -> nn.Module:
    """Create the task's network on the training device, with its initial weights."""
    network = task.create_network(talker_count)
    if options.from_bundled:
        load_onnx_weights(network, MODEL_DIRECTORY / f"{options.task}.onnx")
    network.to(options.device)
    if options.device == "cuda":
        torch.set_float32_matmul_precision("high")
        task.compile_network(network)
    return network


def main(arguments: list[str] | None = None) -> None:
    """Train a model, resuming from its checkpoint if there is one, and export it as ONNX."""
    parser = _create_parser()
    options = parser.parse_args(arguments)
    task = TASKS[options.task]
    device = torch.device(options.device)
    _apply_task_defaults(options, task)
    try:
        _check_options(options, task)
        pool_device = torch.device("cpu") if options.worker_count else device
        training_pool, validation_pool = _load_pools(options.speech_directory, pool_device)
        options.output_directory.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        parser.error(str(error))

    network = _prepare_network(options, task, training_pool.talker_count)
    trainer = Trainer(task, network, options.output_directory / f"{options.task}.checkpoint")
    batches = generate_batches(
        task, training_pool, options.batch_size, device, options.worker_count, options.use_count
    )
    validation_set = generate_validation_set(task, validation_pool, options.batch_size, device)
    trainer.train_network(batches, validation_set, 60 * options.minutes, options.peak_learning_rate)
    export_network(network, options.output_directory / f"{options.task}.onnx")


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("cochannel_gui").setLevel(logging.INFO)
    torch.set_flush_denormal(True)
    main()
