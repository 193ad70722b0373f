"""Writes a talker's pitch as a Praat PitchTier, or as a table with a row for each frame."""

import numpy as np

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.separation import Separation
from cochannel_gui.io.praat_text import list_header_lines
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.utils.arrays import Floats


def build_talker_pitch(separation: Separation, talker_index: int) -> Floats:
    """Return (frames,) in Hz, or 0 where the talker is unvoiced or silenced by an edit."""
    track = np.zeros(separation.recording.frame_count, np.float32)
    for section, grouping in zip(separation.sections, separation.groupings, strict=True):
        pitch = section.build_pitch_tracks(grouping.talker_indices)[talker_index]
        if (states := section.compute_unit_states()) is not None:
            pitch *= ((states == LockState.UNLOCKED) | (states == talker_index)).any(axis=1)
        track[section.frame_slice] = pitch
    return track


def format_pitch_tier(separation: Separation, talker_index: int) -> str:
    """Return a PitchTier with a point for each voiced frame."""
    track = build_talker_pitch(separation, talker_index)
    frames = np.flatnonzero(track).tolist()
    lines = list_header_lines("PitchTier", 0, separation.recording.duration_seconds)
    lines.append(f"points: size = {len(frames)}")
    # `str` of a float32 is the shortest text that parses to the same value.
    lines += (
        f"points [{number}]:\n    number = {frame / FRAME_RATE}\n    value = {track[frame]!s}"
        for number, frame in enumerate(frames, 1)
    )
    return "\n".join(lines) + "\n"


def format_pitch_table(separation: Separation, talker_index: int) -> str:
    """Return CSV of each frame's time in seconds and pitch in Hz, which is empty if unvoiced."""
    track = build_talker_pitch(separation, talker_index)
    rows = (f"{frame / FRAME_RATE:.2f},{pitch or ''!s}\r\n" for frame, pitch in enumerate(track))
    return "time,f0\r\n" + "".join(rows)
