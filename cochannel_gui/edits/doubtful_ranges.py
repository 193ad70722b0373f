"""Finds the times in which a correction is likely to gain most."""

from collections.abc import Sequence

import numpy as np

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.separation import Separation
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.utils.arrays import Bools, Floats, Ints

_MAX_RANGE_COUNT = 200
_MAX_RANGE_FRAMES = 500  # unless a single stream is longer
_MAX_GAP_FRAMES = 150  # between the streams of one range
_MARGIN_FRAMES = 10
# The log-odds that a stream has the wrong talker, fitted on the validation conversations.
_INTERCEPT = 0.8
_WEIGHT_SLOPE = -0.47  # over the logarithm of its weight
_POSITION_SLOPE = -4.2  # over its distance from the decision boundary, toward its talker


def _estimate_losses(separation: Separation) -> Floats:
    """Return the expected error energy of each stream of all sections, as if it were unlocked."""
    sections, clusters = separation.sections, separation.talker_clusters
    means = np.concatenate([section.compute_adapted_means(clusters) for section in sections])
    pairs = zip(sections, separation.groupings, strict=True)
    signs = 2 * np.concatenate([g.talker_indices ^ section.is_swapped for section, g in pairs]) - 1
    weights = np.concatenate([section.embedding_weights for section in sections])
    log_odds = _POSITION_SLOPE * signs * (means @ clusters.axis)
    log_odds += _INTERCEPT + _WEIGHT_SLOPE * np.log1p(weights)
    error_probabilities = 0.5 + 0.5 * np.tanh(0.5 * log_odds)
    is_shared = separation.uses_confidence_weighting and separation.talker_count == 2
    gains = 0.5 + 0.5 * clusters.compute_confidence(means) if is_shared else 1
    errors = (1 - error_probabilities) * (1 - gains) ** 2 + error_probabilities * gains**2
    return np.asarray(errors * np.concatenate([section.stream_energy for section in sections]))


def _find_window_stops(starts: Ints, stops: Ints, is_settled: Bools) -> Ints:
    """Return for each stream the index after the last stream of the range that begins with it."""
    ends = np.maximum.accumulate(stops)
    is_break = (starts[1:] - ends[:-1] > _MAX_GAP_FRAMES) | is_settled[1:]
    breaks = np.flatnonzero(np.append(is_break, True)) + 1
    indices = np.arange(len(starts))
    window_stops = np.searchsorted(ends, starts + _MAX_RANGE_FRAMES, "right")
    return window_stops.clip(indices + 1, breaks[np.searchsorted(breaks, indices, "right")])


def find_doubtful_ranges(separation: Separation) -> list[tuple[float, float]]:
    """Return starts and ends in seconds of runs of unlocked streams, the most doubtful first."""
    sections = separation.sections
    if not any(section.streams for section in sections):
        return []
    starts = np.concatenate([section.start + section.stream_starts for section in sections])
    stops = starts + np.concatenate([section.stream_lengths for section in sections])
    is_settled = np.concatenate([section.lock_states for section in sections]) != LockState.UNLOCKED
    losses = _estimate_losses(separation) * ~is_settled
    window_stops = _find_window_stops(starts, stops, is_settled)
    totals = np.cumulative_sum(losses, include_initial=True)
    ranges = []
    for first in np.argsort(totals[:-1] - totals[window_stops], stable=True).tolist():
        window = slice(first, window_stops[first])
        if not is_settled[window].any():
            is_settled[window] = True
            start, stop = starts[first] - _MARGIN_FRAMES, stops[window].max() + _MARGIN_FRAMES
            end = min(int(stop) / FRAME_RATE, separation.recording.duration_seconds)
            ranges.append((max(int(start), 0) / FRAME_RATE, end))
            if len(ranges) == _MAX_RANGE_COUNT:
                break
    return ranges


def find_unvisited_range(
    separation: Separation, visited_ranges: Sequence[tuple[float, float]]
) -> tuple[float, float] | None:
    """Return the most doubtful range whose middle lies in none of `visited_ranges`, if any."""
    for start, end in find_doubtful_ranges(separation):
        if not any(low <= (start + end) / 2 <= high for low, high in visited_ranges):
            return start, end
    return None
