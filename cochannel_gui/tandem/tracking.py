"""Multi-pitch tracking: converts pitch salience to contours, at most two in each frame."""

import numpy as np

from cochannel_gui.tandem.contours import MIN_CONTOUR_FRAMES, Contour
from cochannel_gui.tandem.features import (
    PITCH_BIN_COUNT,
    compute_pitch_inputs,
    hertz_to_pitch_bin,
    pitch_bin_to_hertz,
)
from cochannel_gui.utils.arrays import Floats
from cochannel_gui.utils.inference import run_network

SALIENCE_THRESHOLD = 0.2
# The median relative change of pitch between frames. 99% of speech exceeds it.
_MIN_RELATIVE_PITCH_STEP = 0.0015
_MAX_LINK_DISTANCE_BINS = 2.5  # between a contour's extrapolation and the peak that continues it


def pick_peaks(salience: Floats) -> Floats:
    """Return (frames, 2): the two highest peaks of `salience` (frames, pitch bins) in Hz, or 0.

    The higher peak is first. Each is refined by parabolic interpolation of the log salience.
    """
    padded = np.pad(salience, ((0, 0), (1, 1)))
    left, right = padded[:, :-2], padded[:, 2:]
    is_peak = (salience > left) & (salience >= right) & (salience > SALIENCE_THRESHOLD)
    peak_heights = salience * is_peak
    peak_bins = np.argsort(-peak_heights, axis=1)[:, :2]
    log_left, log_peak, log_right = (
        np.log(np.take_along_axis(values, peak_bins, axis=1) + 1e-4)
        for values in (left, salience, right)
    )
    offsets = 0.5 * (log_right - log_left) / np.maximum(2 * log_peak - log_left - log_right, 1e-3)
    bins = (peak_bins + offsets.clip(-0.5, 0.5)).clip(0, PITCH_BIN_COUNT - 1)
    has_peak = np.take_along_axis(peak_heights, peak_bins, axis=1) > 0
    return np.asarray(has_peak * pitch_bin_to_hertz(bins), np.float32)


def link_peaks(peaks: Floats) -> list[Contour]:
    """Link `peaks` (frames, 2), in Hz or 0, into contours in order of onset.

    In each frame, peaks are matched greedily to the extrapolations of the previous frame's paths.
    """
    paths: list[tuple[int, list[float]]] = []  # the start frame and the pitch bins of each
    active_paths: list[list[float]] = []
    for frame, peak_bins in enumerate(hertz_to_pitch_bin(peaks).tolist()):
        unlinked_bins = [peak_bin for peak_bin in peak_bins if peak_bin > -1]
        candidates = sorted(
            (abs(peak_bin - path[-1] - 0.5 * (path[-1] - path[-2:][0])), index, peak_bin)
            for index, path in enumerate(active_paths)
            for peak_bin in unlinked_bins
        )
        extended_paths: dict[int, list[float]] = {}
        for distance, index, peak_bin in candidates:
            is_available = index not in extended_paths and peak_bin in unlinked_bins
            if is_available and distance < _MAX_LINK_DISTANCE_BINS:
                unlinked_bins.remove(peak_bin)
                active_paths[index].append(peak_bin)
                extended_paths[index] = active_paths[index]
        new_paths = [[peak_bin] for peak_bin in unlinked_bins]
        paths += [(frame, path) for path in new_paths]
        active_paths = [*extended_paths.values(), *new_paths]
    return [
        Contour(start, pitch_bin_to_hertz(np.array(path, np.float32)))
        for start, path in paths
        if len(path) >= MIN_CONTOUR_FRAMES
    ]


def _is_stationary(contour: Contour) -> bool:
    """Return whether the pitch varies less than in speech, as in hum or a musical note."""
    return bool(np.median(abs(np.diff(np.log(contour.pitch)))) < _MIN_RELATIVE_PITCH_STEP)


def track_pitch(signal: Floats, frame_count: int) -> list[Contour]:
    """Return the speech contours in the first `frame_count` frames of a signal of unit RMS."""
    (salience,) = run_network("pitch", inputs=compute_pitch_inputs(signal, 0, frame_count))
    return [contour for contour in link_peaks(pick_peaks(salience)) if not _is_stationary(contour)]
