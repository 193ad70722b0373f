"""Reads a speech directory, which has a directory of clean recordings for each talker.

The benchmarks use this module, so it must not import torch.
"""

from pathlib import Path

import numpy as np
import soundfile
import soxr

from cochannel_gui.auditory.filterbank import HOP_LENGTH, SAMPLE_RATE
from cochannel_gui.utils.arrays import Floats


def split_talkers(speech_directory: Path) -> tuple[list[Path], list[Path]]:
    """Return the directories of the training talkers and of the validation talkers.

    `validation.txt`, in the parent of `speech_directory`, names the validation talkers.
    """
    validation_names = (speech_directory.parent / "validation.txt").read_text().split()
    talker_directories = sorted(path for path in speech_directory.iterdir() if path.is_dir())
    return (
        [path for path in talker_directories if path.name not in validation_names],
        [path for path in talker_directories if path.name in validation_names],
    )


def read_talker(talker_directory: Path) -> Floats:
    """Concatenate a talker's utterances, each at unit RMS and truncated to whole frames."""
    utterances = []
    for path in sorted(talker_directory.iterdir()):
        samples, sample_rate = soundfile.read(path, dtype="float32")
        samples = soxr.resample(samples - samples.mean(), sample_rate, SAMPLE_RATE)
        utterances.append(samples[: len(samples) // HOP_LENGTH * HOP_LENGTH] / samples.std())
    return np.concatenate(utterances)


def load_reference_pitch(talker_directory: Path, signal: Floats) -> Floats:
    """Return the pitch (frames,) of the talker's `signal` in Hz, or 0 where it is unvoiced.

    It is read from `pitch/TALKER.npy` in the parent of the speech directory, or else computed.
    """
    path = talker_directory.parent.parent / "pitch" / f"{talker_directory.name}.npy"
    frame_count = len(signal) // HOP_LENGTH
    if path.exists():
        pitch = np.load(path)
    else:
        # Parselmouth is required only for talkers without a pitch file.
        from cochannel_gui.evaluation.praat_pitch import compute_praat_pitch

        pitch = compute_praat_pitch(signal)[:frame_count]
    if pitch.shape != (frame_count,):
        raise ValueError(f"{path} has shape {pitch.shape}; expected ({frame_count},)")
    if not (pitch > 0).any():
        raise ValueError(f"{talker_directory} has no voiced frames; expected at least 1")
    return pitch
