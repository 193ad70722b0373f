"""Reference pitch of clean speech, from Praat."""

import numpy as np
import parselmouth

from cochannel_gui.auditory.filterbank import FRAME_RATE, SAMPLE_RATE, count_frames
from cochannel_gui.utils.arrays import Floats

_MIN_PITCH_HERTZ = 60.0
_MAX_PITCH_HERTZ = 520.0
_MIN_DURATION_SECONDS = 0.1


def compute_praat_pitch(signal: Floats) -> Floats:
    """Return the pitch of `signal` at 16 kHz as float32 (frames,), in Hz or 0 if unvoiced.

    A coarse first pass estimates the talker's pitch range, which limits octave errors.
    """
    praat_sound = parselmouth.Sound(signal.astype(np.float64), SAMPLE_RATE)
    frame_times = np.arange(count_frames(len(signal))) / FRAME_RATE
    if praat_sound.duration < _MIN_DURATION_SECONDS:
        return np.zeros(len(frame_times), np.float32)
    coarse_pitch = praat_sound.to_pitch_ac(
        time_step=0.05, pitch_floor=_MIN_PITCH_HERTZ, pitch_ceiling=_MAX_PITCH_HERTZ
    ).selected_array["frequency"]
    if not coarse_pitch.any():
        return np.zeros(len(frame_times), np.float32)
    lower_quartile, upper_quartile = np.percentile(coarse_pitch[coarse_pitch > 0], [25, 75])
    track = praat_sound.to_pitch_ac(
        time_step=1 / FRAME_RATE,
        pitch_floor=max(_MIN_PITCH_HERTZ, 0.62 * lower_quartile),
        pitch_ceiling=min(_MAX_PITCH_HERTZ, 2.0 * upper_quartile),
        silence_threshold=0.02,
        voicing_threshold=0.42,
    )
    return _resample_pitch(track.xs(), track.selected_array["frequency"], frame_times)


def _resample_pitch(times: Floats, pitch: Floats, new_times: Floats) -> Floats:
    """Interpolate `pitch` linearly at `new_times`, giving no weight to unvoiced frames."""
    voicing = np.interp(new_times, times, pitch > 0, left=0, right=0)
    weighted_pitch = np.interp(new_times, times, pitch)
    return np.where(voicing >= 0.5, weighted_pitch / np.maximum(voicing, 0.5), 0).astype(np.float32)
