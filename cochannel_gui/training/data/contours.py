"""Pitch contours of a mixture, tracked by the bundled models or simulated, on the CPU."""

import numpy as np

from cochannel_gui.tandem.contours import Contour
from cochannel_gui.tandem.embeddings import compute_embeddings
from cochannel_gui.tandem.features import hertz_to_pitch_bin
from cochannel_gui.tandem.streams import Stream, build_pitch_tracks, split_at_talker_changes
from cochannel_gui.tandem.tracking import link_peaks, track_pitch
from cochannel_gui.training.data.mixtures import TrainingMixture
from cochannel_gui.training.data.targets import compute_talker_targets
from cochannel_gui.utils.arrays import Floats

_MIN_RESOLVED_DISTANCE_BINS = 1.8  # closer peaks of salience merge


def _normalize_level(signal: Floats) -> Floats:
    return np.asarray(signal / (signal.std() + 1e-9))


def track_contours(mixture: TrainingMixture) -> list[Contour]:
    """Return the contours that inference finds with the bundled pitch model."""
    return track_pitch(_normalize_level(mixture.samples), mixture.pitch.shape[1])


def simulate_contours(mixture: TrainingMixture) -> list[Contour]:
    """Link contours from `mixture.guide`. They resemble tracked ones, and cost far less."""
    peaks = mixture.guide.copy()
    distances = abs(np.subtract(*hertz_to_pitch_bin(peaks)))
    merged_frames = np.flatnonzero(distances < _MIN_RESOLVED_DISTANCE_BINS)
    peaks[mixture.power[:, merged_frames].argmin(axis=0), merged_frames] = 0
    return link_peaks(peaks.T)


def track_guide(mixture: TrainingMixture) -> Floats:
    """Build a guide (2, frames) in Hz from tracked streams, each in the row of its source."""
    contours = track_contours(mixture)
    if not contours:
        return np.zeros_like(mixture.guide)
    contour_embeddings = compute_embeddings(_normalize_level(mixture.samples), contours)
    streams = [
        stream
        for contour, embeddings in zip(contours, contour_embeddings, strict=True)
        for stream in split_at_talker_changes(Stream(contour.start, contour.pitch, embeddings))
    ]
    source_indices = (compute_talker_targets(mixture, streams) < 0).astype(int)
    return build_pitch_tracks(streams, source_indices, mixture.pitch.shape[1])
