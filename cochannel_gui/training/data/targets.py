"""Assigns pitch contours to the sources of a mixture, on the CPU."""

from collections.abc import Sequence

import numpy as np

from cochannel_gui.tandem.contours import Contour
from cochannel_gui.tandem.features import BINS_PER_OCTAVE, hertz_to_pitch_bin
from cochannel_gui.training.data.mixtures import TrainingMixture
from cochannel_gui.utils.arrays import Floats, Ints


def _compute_pitch_similarity(track: Floats, frames: Ints, pitch_bins: Floats) -> Floats:
    """Compare each of `pitch_bins` with `track` at the voiced frame nearest to its frame."""
    voiced_frames = np.flatnonzero(track)
    if not len(voiced_frames):
        return np.zeros(len(frames))
    positions = np.interp(frames, voiced_frames, np.arange(len(voiced_frames)))
    nearest_frames = voiced_frames[positions.round().astype(int)]
    error = abs(pitch_bins - hertz_to_pitch_bin(track[nearest_frames]))
    octave_error = error - BINS_PER_OCTAVE
    similarity = 1 / (1 + error**2) ** 2 + 0.05 / (1 + octave_error**2) + 0.01 / (1 + error)
    return np.asarray(similarity / (1 + abs(nearest_frames - frames)))


def compute_talker_targets(mixture: TrainingMixture, contours: Sequence[Contour]) -> Floats:
    """Return soft targets (contours,), from 1 for the first source to -1 for the second."""
    frames = np.concatenate([np.arange(contour.start, contour.stop) for contour in contours])
    pitch_bins = hertz_to_pitch_bin(np.concatenate([contour.pitch for contour in contours]))
    power = mixture.harmonic_power[:, frames] + 1e-6
    similarity = np.array(
        [_compute_pitch_similarity(track, frames, pitch_bins) for track in mixture.pitch]
    )
    scores = np.sqrt(power / power.sum(axis=0)) * (similarity + 1e-3)
    margins = (scores[0] - scores[1]) / scores.sum(axis=0)
    lengths = np.array([len(contour.pitch) for contour in contours])
    return np.asarray(np.add.reduceat(margins, np.cumsum(lengths) - lengths) / lengths)
