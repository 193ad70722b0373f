"""Loads mixtures with their clean sources."""

from collections.abc import Iterator
from pathlib import Path

from cochannel_gui.evaluation.ground_truth import GroundTruth
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.datasets import Mixture, read_dataset, read_sources


def read_ground_truth(mixture: Mixture) -> GroundTruth:
    """Decode `mixture` and its sources."""
    recording = read_recording(mixture.path)
    return GroundTruth(recording, read_sources(mixture.source_paths, recording))


def iter_ground_truths(dataset_directory: Path) -> Iterator[GroundTruth]:
    """Decode each mixture of a dataset."""
    return map(read_ground_truth, read_dataset(dataset_directory))
