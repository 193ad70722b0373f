"""Adapts to a recording, in which each talker has their own microphone, line or distance.

A linear discriminant on the streams' cepstra learns that from the voices' own grouping. There is
one for each fold of time, trained on the others, so that an error cannot confirm itself.
"""

import numpy as np

from cochannel_gui.utils.arrays import Floats, Ints, compute_signed_gaps

FOLD_COUNT = 8
_FOLD_FRAMES = 200  # consecutive frames that share a fold
_ITERATION_COUNT = 3
_SHRINKAGE = 0.1  # relative to the mean variance within a talker
_HALF_RELIANCE_WEIGHT = 30  # of the talker with less speech, at which a discriminant counts half
# Of the talkers' squared distance to that expected by chance, over which its weight rises to 1.
_SIGNIFICANCE_RANGE = (1, 2)
_MAX_POSITION = 1.5
# Of the positions by a stream's own spectrum and by its neighbors', beside that by its voice.
_OWN_GAIN = 0.35
_NEIGHBOR_GAIN = 0.2
_NEIGHBOR_DECAY_FRAMES = 30
_MAX_NEIGHBOR_WEIGHT = 30
_NEIGHBOR_PRIOR_WEIGHT = 10


def assign_folds(starts: Ints, stops: Ints) -> Ints:
    """Return the fold index of each stream, from its frames in the recording."""
    return np.asarray((starts + stops) // (2 * _FOLD_FRAMES) % FOLD_COUNT)


def _fit_discriminant(cepstra: Floats, memberships: Floats) -> Floats:
    """Return the weights and the bias that put distinct talkers' mean `cepstra` near -1 and 1.

    `memberships` (2, streams) holds each stream's weight in the row of its talker.
    """
    sizes, weights = memberships.sum(axis=1) + 1e-9, memberships.sum(axis=0)
    means = memberships @ cepstra / sizes[:, None]
    centered = cepstra - sizes @ means / sizes.sum()
    total_scatter = (centered.T * weights) @ centered
    difference = means[1] - means[0]
    scatter = total_scatter - sizes.prod() / sizes.sum() * np.outer(difference, difference)
    variances = total_scatter.diagonal() + 1e-6
    scatter += np.diag((_SHRINKAGE * np.mean(scatter.diagonal() / variances) + 1e-6) * variances)
    axis = np.linalg.solve(scatter / sizes.sum(), difference)
    # Without these factors, a few streams or alike spectra would give noise of full size.
    squared_distance = difference @ axis + 1e-12  # of the means, by Mahalanobis
    chance_distance = len(axis) * (np.square(memberships).sum(axis=1) / np.square(sizes)).sum()
    significance = np.interp(
        squared_distance / (chance_distance + 1e-12), _SIGNIFICANCE_RANGE, (0, 1)
    )
    reliance = sizes.min() / (sizes.min() + _HALF_RELIANCE_WEIGHT)
    axis *= 2 * significance * reliance / squared_distance
    return np.append(axis, -means.mean(axis=0) @ axis)


def _compute_positions(discriminants: Floats, cepstra: Floats, folds: Ints) -> Floats:
    rows = discriminants[folds]
    positions = np.vecdot(rows[:, :-1], cepstra) + rows[:, -1]
    return np.asarray(positions.clip(-_MAX_POSITION, _MAX_POSITION))


def fit_discriminants(
    cepstra: Floats, folds: Ints, weights: Floats, voice_positions: Floats
) -> Floats:
    """Return (FOLD_COUNT, coefficients + 1): each fold's weights and bias.

    `voice_positions` (streams,) is positive for the second talker, and infinite for a lock.
    """
    positions = voice_positions
    for _ in range(_ITERATION_COUNT):
        memberships = np.stack([positions <= 0, positions > 0]) * weights
        discriminants = np.array(
            [_fit_discriminant(cepstra, memberships * (folds != f)) for f in range(FOLD_COUNT)]
        )
        positions = voice_positions + _OWN_GAIN * _compute_positions(discriminants, cepstra, folds)
    return discriminants


def build_pooling_matrix(starts: Ints, stops: Ints, weights: Floats) -> Floats:
    """Return (streams, streams), which weights each stream and its non-overlapping neighbors."""
    gaps = compute_signed_gaps(starts, stops)
    affinity = (gaps >= 0) * np.exp(-abs(gaps) / _NEIGHBOR_DECAY_FRAMES)
    affinity *= np.minimum(weights, _MAX_NEIGHBOR_WEIGHT)
    affinity /= affinity.sum(axis=1, keepdims=True) + _NEIGHBOR_PRIOR_WEIGHT
    return np.asarray(_OWN_GAIN * np.eye(len(gaps)) + _NEIGHBOR_GAIN * affinity, np.float32)


def compute_shifts(discriminants: Floats, cepstra: Floats, folds: Ints, pooling: Floats) -> Floats:
    """Return (streams,): how far to move each embedding toward the second talker's centroid."""
    return pooling @ _compute_positions(discriminants, cepstra, folds)
