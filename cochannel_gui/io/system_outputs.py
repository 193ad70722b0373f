"""Reads another system's two outputs for a recording."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from cochannel_gui.core.recording import Recording
from cochannel_gui.errors import CochannelError, escape_undecodable
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.estimates import check_estimate_duration
from cochannel_gui.io.file_identity import is_same_file
from cochannel_gui.utils.arrays import Floats
from cochannel_gui.utils.cancellation import CancelCheck, never_cancel

_OUTPUT_DIRECTORY_NAMES = ("s1", "s2")


def _iter_outputs(paths: Sequence[Path], check_cancelled: CancelCheck) -> Iterator[Recording]:
    if len(paths) == 2:
        yield from (read_recording(path, None, check_cancelled) for path in paths)
        if is_same_file(*paths):
            raise CochannelError(f"Expected two different outputs, got {paths[0].name} twice.")
        return
    if len(paths) != 1:
        raise CochannelError(f"Expected two files or one two-channel file, got {len(paths)} files.")
    for channel in (1, 2):
        output = read_recording(paths[0], channel, check_cancelled)
        if output.channel_count != 2:
            raise CochannelError(
                f"{output.name} must have two channels to hold both outputs, "
                f"got {output.channel_count}."
            )
        yield output


def read_system_outputs(
    paths: Sequence[Path], recording: Recording, check_cancelled: CancelCheck = never_cancel
) -> tuple[Floats, list[str]]:
    """Return float32 (2, samples) at the rate and length of `recording`, and notes for the user.

    `paths` are two files, or one with two channels.
    """
    waveforms = np.zeros((2, len(recording.samples)), np.float32)
    notes: list[str] = []
    for waveform, output in zip(waveforms, _iter_outputs(paths, check_cancelled), strict=True):
        check_estimate_duration(output, recording)
        samples = output.resample_to(recording.sample_rate)[: len(waveform)]
        waveform[: len(samples)] = samples
        notes += output.notes
    return waveforms, list(dict.fromkeys(notes))


def guess_system_name(paths: Sequence[Path], recording: Recording) -> str:
    """Return the innermost part of the path that names neither the mixture nor one output."""
    path = paths[0].absolute()
    names = [path.stem] * (len(paths) == 1) + [parent.name for parent in path.parents]
    excluded_names = ("", Path(recording.name).stem, *_OUTPUT_DIRECTORY_NAMES)
    candidates = (name for name in map(escape_undecodable, names) if name not in excluded_names)
    return next(candidates, "another system")
