"""Pitch contours, and pitch tracks, which hold a pitch in Hz or 0 for every frame."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cochannel_gui.utils.arrays import Floats, find_true_runs, freeze_arrays

MIN_CONTOUR_FRAMES = 3
MAX_STEP_OCTAVES = 0.15  # between adjacent frames of one contour
PITCH_RANGE_HERTZ = (40.0, 800.0)  # in Hz, of an imported or edited contour


@dataclass(frozen=True, eq=False)
class Contour:
    """The pitch of consecutive voiced frames."""

    start: int  # the first frame
    pitch: Floats  # (frames,) in Hz

    def __post_init__(self) -> None:
        freeze_arrays(self.pitch)

    @property
    def stop(self) -> int:
        """The frame after the last."""
        return self.start + len(self.pitch)

    @property
    def frame_slice(self) -> slice:
        """The frames from `start` to `stop`."""
        return slice(self.start, self.stop)

    def slice_frames(self, start: int, stop: int) -> Contour:
        """Return the part within frames `start` to `stop`, which may be empty."""
        start = max(start, self.start)
        return Contour(start, self.pitch[start - self.start : max(stop, start) - self.start])


def split_at_gaps(track: Floats) -> list[Contour]:
    """Return a contour for each voiced run of `track` (frames,), in which 0 means unvoiced."""
    return [Contour(start, track[start:stop]) for start, stop in find_true_runs(track)]


def find_contours(track: Floats) -> list[Contour]:
    """Split an estimated `track` at gaps, and at steps above MAX_STEP_OCTAVES.

    Contours of fewer than MIN_CONTOUR_FRAMES frames are dropped.
    """
    contours = []
    for run in split_at_gaps(track):
        is_jump = abs(np.diff(np.log2(run.pitch))) > MAX_STEP_OCTAVES
        jump_frames = run.start + 1 + np.flatnonzero(is_jump)
        boundaries = [run.start, *jump_frames.tolist(), run.stop]
        contours += [run.slice_frames(start, stop) for start, stop in pairwise(boundaries)]
    return [contour for contour in contours if len(contour.pitch) >= MIN_CONTOUR_FRAMES]


def rasterize_contours(
    contours: Iterable[Contour], track_indices: Iterable[int], frame_count: int
) -> Floats:
    """Return float32 pitch tracks (2, frames). A contour overwrites earlier ones in its track."""
    tracks = np.zeros((2, frame_count), np.float32)
    for contour, track_index in zip(contours, track_indices, strict=True):
        tracks[track_index, contour.frame_slice] = contour.pitch
    return tracks
