"""Reads other programs' pitch tracks onto the frames of a recording."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.errors import CochannelError, NoteCallback
from cochannel_gui.io.pitch.praat import parse_praat_track
from cochannel_gui.io.pitch.reaper import check_est_signature
from cochannel_gui.io.pitch.tables import MIN_CONFIDENCE, PitchTrack, parse_pitch_table
from cochannel_gui.io.praat_text import check_praat_signature, is_praat_text
from cochannel_gui.io.text import format_count, read_text_file
from cochannel_gui.tandem.contours import PITCH_RANGE_HERTZ
from cochannel_gui.utils.arrays import Floats, Ints

# Between the points of one contour, in a track that has one for each frame.
_MAX_STEP_SECONDS = 0.03
_RANGE_TEXT = "{:g} to {:g} Hz".format(*PITCH_RANGE_HERTZ)


def _list_notes(outlier_count: int, low_confidence_count: int) -> list[str]:
    notes = []
    if outlier_count:
        notes.append(f"skipped {format_count(outlier_count, 'point')} outside {_RANGE_TEXT}")
    if low_confidence_count:
        count_text = format_count(low_confidence_count, "point")
        notes.append(f"took {count_text} with a confidence below {MIN_CONFIDENCE} as unvoiced")
    return notes


def parse_pitch_tracks(text: str, allows_empty: bool = False) -> tuple[list[PitchTrack], list[str]]:
    """Return the tracks, with unusable points unvoiced, and notes that count those points.

    With `allows_empty`, a text without pitch gives a note instead of an error.
    """
    raw_tracks = [parse_praat_track(text)] if is_praat_text(text) else parse_pitch_table(text)
    tracks = []
    outlier_count = low_confidence_count = 0
    for times, pitch, is_confident in raw_tracks:
        is_in_range = (pitch >= PITCH_RANGE_HERTZ[0]) & (pitch <= PITCH_RANGE_HERTZ[1])
        is_outlier = (pitch > 0) & ~is_in_range
        is_usable = is_in_range & is_confident
        confident_outliers = pitch[is_outlier & is_confident]
        if len(confident_outliers) > is_usable.sum():
            raise CochannelError(f"pitch must be from {_RANGE_TEXT}, got {confident_outliers[0]:g}")
        outlier_count += int(is_outlier.sum())
        low_confidence_count += int((is_in_range & ~is_confident).sum())
        if is_usable.any():
            if len(duplicate_times := times[1:][np.diff(times) == 0]):
                raise CochannelError(
                    f"the time {duplicate_times[0]:g} s occurs twice; "
                    "give each talker a separate column"
                )
            tracks.append(PitchTrack(times, pitch * is_usable, is_confident))
    if not tracks and low_confidence_count:
        raise CochannelError(f"no point has a confidence of {MIN_CONFIDENCE} or more")
    if not tracks and allows_empty:
        return [], ["skipped, since it contains no pitch"]
    if not tracks:
        raise CochannelError("it contains no pitch; give a column of seconds and one or two of Hz")
    return tracks, _list_notes(outlier_count, low_confidence_count)


def _compute_max_step(time_steps: Floats) -> float:
    """Return the longest step within a contour, in seconds.

    A stylized track has irregular steps and no gaps, so its limit is infinite.
    """
    if not len(time_steps) or np.percentile(time_steps, 70, method="lower") < _MAX_STEP_SECONDS:
        return _MAX_STEP_SECONDS
    is_regular = len(time_steps) > 4 and np.mean(time_steps < 1.05 * time_steps.min()) > 0.6
    return max(_MAX_STEP_SECONDS, 1.5 * float(time_steps.min())) if is_regular else np.inf


def _sample_track(track: PitchTrack, frame_count: int) -> tuple[Ints, Floats]:
    """Return the voiced frames' indices and pitch in Hz, interpolated linearly as in Praat."""
    positions, pitch = track.times * FRAME_RATE, track.pitch
    time_steps = np.diff(track.times)
    is_linked_to_next = np.append(time_steps <= _compute_max_step(time_steps) + 1e-9, False)
    is_linked_to_next &= (pitch > 0) & (np.roll(pitch, -1) > 0)
    frames = np.arange(max(int(positions[0]), 0), min(int(positions[-1]) + 2, frame_count))
    previous_indices = np.searchsorted(positions, frames + 1e-4) - 1
    # Index -1, before the first point, selects the last point, which is never linked.
    is_in_contour = is_linked_to_next[previous_indices]
    # A point also covers its nearest frame. All ties round the same way, so no frame is lost.
    nearest_indices = np.searchsorted((positions[1:] + positions[:-1]) / 2, frames - 1e-4)
    is_covered = abs(frames - 1e-4 - positions[nearest_indices]) <= 0.5
    frame_pitch = np.where(
        is_in_contour, np.interp(frames, positions, pitch), pitch[nearest_indices] * is_covered
    )
    return frames[frame_pitch > 0], frame_pitch[frame_pitch > 0]


def _assign_rows(tracks: Sequence[tuple[PitchTrack, Path]], frame_count: int) -> Floats:
    """Sample `tracks` into the rows of a (2, frames) array, alternating where they allow it."""
    rows, preferred_index = np.zeros((2, frame_count), np.float32), 0
    duration_seconds = frame_count / FRAME_RATE
    for track, path in tracks:
        if (last_time := track.times[track.pitch > 0][-1]) > duration_seconds + 1:
            raise CochannelError(
                f"{path} has pitch at {last_time:g} s, after the recording ends at "
                f"{duration_seconds:g} s. Its times must be in seconds."
            )
        frames, pitch = _sample_track(track, frame_count)
        candidates = (preferred_index, 1 - preferred_index)
        row_index = next((index for index in candidates if not rows[index, frames].any()), None)
        if row_index is None:
            raise CochannelError(f"{path} has more than two simultaneous pitches.")
        rows[row_index, frames] = pitch
        preferred_index = 1 - row_index
    return rows


def read_pitch_tracks(
    paths: Sequence[Path], frame_count: int, notify: NoteCallback = lambda note: None
) -> Floats:
    """Return pitch in Hz as float32 (tracks, frames), with 0 where unvoiced and at most 2 tracks.

    `notify` receives a note for each file that has unusable points.
    """
    tracks: list[tuple[PitchTrack, Path]] = []
    for path in paths:
        # A talker who never speaks has an empty file beside the other's.
        parse = partial(parse_pitch_tracks, allows_empty=bool(tracks) or path != paths[-1])
        file_tracks, notes = read_text_file(
            path, parse, (check_praat_signature, check_est_signature)
        )
        tracks += [(track, path) for track in file_tracks]
        if notes:
            notify(f"{path.name}: {', and '.join(notes)}.")
    tracks.sort(key=lambda entry: entry[0].times[entry[0].pitch > 0][0])
    return _assign_rows(tracks, frame_count)[: min(len(tracks), 2)]
