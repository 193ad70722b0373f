"""Reads Praat's Pitch and PitchTier text files."""

import numpy as np

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.io.pitch.tables import PitchTrack
from cochannel_gui.io.praat_text import PraatReader
from cochannel_gui.utils.arrays import Floats


def _read_pitch_frames(reader: PraatReader) -> list[tuple[float, float]]:
    """Return (seconds, Hz) for each frame: its first candidate if below the ceiling, or else 0."""
    frame_indices = reader.read_range()
    time_step, first_time, ceiling, _ = (reader.read_number() for _ in range(4))
    points = []
    for index in frame_indices:
        reader.read_number()  # intensity
        candidates = [(reader.read_number(), reader.read_number()) for _ in reader.read_range()]
        frequency = candidates[0][0] if candidates else 0
        points.append((first_time + index * time_step, frequency if 0 < frequency < ceiling else 0))
    return points


def _find_gap_starts(times: Floats) -> Floats:
    """Return the first time of each gap, if the sorted `times` otherwise have one for each frame.

    A PitchTier omits its unvoiced frames, and the shortest gaps would be interpolated.
    """
    step_frames = np.diff(times) * FRAME_RATE
    has_every_frame = 2 * np.isclose(step_frames, 1).sum() > len(step_frames)
    return np.asarray(times[:-1][has_every_frame & (step_frames > 1.5)] + 1 / FRAME_RATE)


def parse_praat_track(text: str) -> PitchTrack:
    """Parse a Pitch or a PitchTier in Praat's text or short text format."""
    reader = PraatReader(text, "Pitch", "PitchTier")
    if reader.class_name == "Pitch":
        points = _read_pitch_frames(reader)
    else:
        points = [(reader.read_number(), reader.read_number()) for _ in reader.read_range()]
        points += [(time, 0) for time in _find_gap_starts(np.sort([time for time, _ in points]))]
    times, pitch = np.array(sorted(points), float).reshape(-1, 2).T
    return PitchTrack(times, pitch.clip(min=0), np.ones(len(times), bool))
