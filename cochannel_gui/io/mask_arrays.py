"""Writes the talkers' masks for NumPy or MATLAB."""

from pathlib import Path
from typing import Any

import numpy as np

from cochannel_gui.auditory.filterbank import CENTER_FREQUENCIES, CHANNEL_COUNT, FRAME_RATE
from cochannel_gui.core.separation import Separation
from cochannel_gui.io.atomic_write import atomic_write
from cochannel_gui.pipeline.masks import compute_masks
from cochannel_gui.settings import Stage
from cochannel_gui.utils.arrays import split_range
from cochannel_gui.utils.cancellation import CancelCheck, never_cancel

_BLOCK_FRAMES = 2000


def export_masks(
    separation: Separation, stage: Stage, path: Path, check_cancelled: CancelCheck = never_cancel
) -> None:
    """Write a float32 mask (channels, frames) for each talker, as .mat by suffix or else .npz."""
    frame_count = separation.recording.frame_count
    masks = np.empty((2, CHANNEL_COUNT, frame_count), np.float32)
    for start, stop in split_range(0, frame_count, _BLOCK_FRAMES):
        check_cancelled()
        masks[:, :, start:stop] = compute_masks(separation, stage, start, stop).transpose(0, 2, 1)
    arrays: dict[str, Any] = {"talker1": masks[0], "talker2": masks[1], "stage": stage.value}
    arrays |= {"frequencies": CENTER_FREQUENCIES, "times": np.arange(frame_count) / FRAME_RATE}
    # Compressing soft masks takes most of the export's time, and at best halves their size.
    is_compressed = stage != Stage.REFINED
    with atomic_write(path) as temporary_path, temporary_path.open("wb") as file:
        if path.suffix.lower() == ".mat":
            from scipy.io import savemat

            savemat(file, arrays, do_compression=is_compressed)
        else:
            (np.savez_compressed if is_compressed else np.savez)(file, **arrays)
