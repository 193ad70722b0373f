"""J(g) = λ·O(g) − (1 − λ)·c·P(g), in closed form (Hu & Wang 2011).

O is tr(S_W⁻¹ S_B). With two groups S_B has rank one, so O = r / (1 − r), where r comes from
each stream's summed features, centered and whitened by the total scatter S_T.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from cochannel_gui.settings import Settings
from cochannel_gui.utils.arrays import Floats, Ints, compute_signed_gaps

_MAX_R = 1 - 1e-6
_ERROR_PROBABILITY_SLOPE = 3.0  # over the position on the discriminant axis
_ERROR_PROBABILITY_LENGTH_EXPONENT = 0.7


class ObjectiveTerms(NamedTuple):
    """The terms of J. Each has one value for each grouping."""

    separability: Any  # O
    overlap_frame_count: Any  # m
    penalty: Any  # P
    fitness: Any  # J


def compute_penalty(overlap_frame_count: Any, settings: Settings) -> Any:
    """Return P = 1 / (1 + exp(a·(m − b))) for a scalar or an array m."""
    return 0.5 - 0.5 * np.tanh(0.5 * settings.a * (overlap_frame_count - settings.b))


@dataclass(frozen=True, eq=False)
class Objective:
    """The sufficient statistics of J for one section. A grouping is a talker index per stream."""

    feature_sums: Floats  # (streams, dimensions): U, centered and whitened
    frame_counts: Floats  # (streams,)
    anchor_sum: Floats  # (dimensions,): the feature sum of the second group's anchor
    anchor_frame_count: float  # of each anchor
    total_frame_count: float  # of all streams and both anchors
    overlaps: Ints  # (3, pairs): two stream indices and their overlap in frames
    settings: Settings
    scale: float = 1.0  # c

    def compute_terms(self, groupings: Any) -> ObjectiveTerms:
        """Evaluate one grouping (streams,) or an array of them (..., streams)."""
        genes = np.asarray(groupings, float)
        second_size = genes @ self.frame_counts + self.anchor_frame_count
        size_product = second_size * (self.total_frame_count - second_size)
        squared_norm = np.square(genes @ self.feature_sums + self.anchor_sum).sum(axis=-1)
        r = self.total_frame_count * squared_norm / np.maximum(size_product, 1e-9)
        r = np.minimum(r, _MAX_R)
        # O is 0 if either group is empty.
        separability = np.where(size_product > 1e-6, r / (1 - r), 0.0)
        first_streams, second_streams, pair_frame_counts = self.overlaps
        is_same_talker = genes[..., first_streams] == genes[..., second_streams]
        overlap_frame_count = is_same_talker @ pair_frame_counts.astype(float)
        penalty = compute_penalty(overlap_frame_count, self.settings)
        lam = self.settings.lam
        fitness = lam * separability - (1 - lam) * self.scale * penalty
        return ObjectiveTerms(separability, overlap_frame_count, penalty, fitness)

    def compute_margins(self, talker_indices: Ints) -> Floats:
        """Return (streams,): the decrease in J if only that stream is flipped."""
        return np.asarray(
            self.compute_terms(talker_indices).fitness
            - self.compute_terms(list_single_flips(talker_indices)).fitness
        )

    def _project_onto_discriminant(self, talker_indices: Ints) -> Floats:
        """Return each stream's position, with the first group's mean at -1, the second's at 1."""
        second_size = talker_indices @ self.frame_counts + self.anchor_frame_count
        axis = talker_indices @ self.feature_sums + self.anchor_sum
        if not 0 < second_size < self.total_frame_count or axis @ axis < 1e-12:
            return 2.0 * talker_indices - 1
        first_size = self.total_frame_count - second_size
        group_means = np.array([-1 / first_size, 1 / second_size]) * (axis @ axis)
        midpoint = group_means.mean()
        projections = self.feature_sums @ axis / np.maximum(self.frame_counts, 1)
        return np.asarray((projections - midpoint) / (group_means[1] - midpoint))

    def estimate_error_probabilities(self, talker_indices: Ints) -> Floats:
        """Return (streams,): a heuristic probability that the stream has the wrong talker.

        It decreases with the stream's length and with its distance from the decision boundary.
        """
        positions = self._project_onto_discriminant(talker_indices)
        signs = 2 * talker_indices - 1
        probabilities = 0.5 - 0.5 * np.tanh(_ERROR_PROBABILITY_SLOPE * signs * positions)
        lengths = np.maximum(self.frame_counts, 1)
        return np.asarray(probabilities / lengths**_ERROR_PROBABILITY_LENGTH_EXPONENT)

    def project_streams(self, talker_indices: Ints) -> Floats:
        """Return (2, streams): the discriminant position and the residual's principal component."""
        positions = self._project_onto_discriminant(talker_indices)
        means = self.feature_sums / np.maximum(self.frame_counts, 1)[:, None]
        residuals = means - np.outer(positions, positions @ means) / (positions @ positions + 1e-12)
        component = np.linalg.eigh(residuals @ residuals.T)[1][:, -1]
        return np.stack([positions, component * np.sign(component[abs(component).argmax()])])


def list_single_flips(groupings: Any) -> Any:
    """Return bool (..., streams, streams): each grouping with each of its streams flipped."""
    return (groupings[..., None, :] > 0) ^ np.eye(groupings.shape[-1], dtype=bool)


def hill_climb(objective: Objective, talker_indices: Ints) -> Ints:
    """Apply the best single flip until none increases J, and return that local optimum."""
    while len(talker_indices):
        margins = objective.compute_margins(talker_indices)
        if not margins.min() < -1e-9:
            break
        talker_indices = list_single_flips(talker_indices)[margins.argmin()].astype(np.int8)
    return talker_indices


def find_overlapping_pairs(starts: Ints, lengths: Ints) -> Ints:
    """Return (3, pairs): the indices of two overlapping frame ranges, and their overlap."""
    overlaps = -compute_signed_gaps(starts, starts + lengths)
    first_indices, second_indices = np.nonzero(np.triu(overlaps > 0, 1))
    return np.stack([first_indices, second_indices, overlaps[first_indices, second_indices]])


def compute_whitening_matrix(scatter: Floats, shrinkage: float = 0.0) -> Floats:
    """Return (dimensions, rank), which whitens `scatter` after shrinkage."""
    eigenvalues, eigenvectors = np.linalg.eigh(scatter)
    eigenvalues = (1 - shrinkage) * eigenvalues + shrinkage * eigenvalues.sum()
    # S_T is singular for short inputs. Its null space has no variance, so it is dropped.
    is_nonzero = eigenvalues > 1e-10 * eigenvalues.max() + 1e-12
    return np.asarray(eigenvectors[:, is_nonzero] / np.sqrt(eigenvalues[is_nonzero]))


def find_principal_axis(rows: Floats) -> Floats:
    """Return the first right singular vector of `rows`, which is empty if they have no columns."""
    return np.asarray(np.linalg.svd(rows, full_matrices=False)[2][:1].ravel())


def _estimate_penalty_scale(objective: Objective) -> float:
    """Return c: the O that hill climbing reaches, which is independent of λ, a, b and locks."""
    sums = objective.feature_sums
    axis = objective.anchor_sum
    if not objective.anchor_frame_count:
        axis = find_principal_axis(sums / np.sqrt(np.maximum(objective.frame_counts, 1))[:, None])
    unpenalized = replace(objective, settings=replace(objective.settings, lam=1.0))
    talker_indices = hill_climb(unpenalized, (sums @ axis > 0).astype(np.int8))
    return max(float(objective.compute_terms(talker_indices).separability), 1e-6)


def build_objective(
    features: Sequence[Floats],
    starts: Ints,
    settings: Settings,
    shrinkage: float = 0.0,
    anchors: Floats | None = None,
    anchor_frame_count: float = 0.0,
) -> Objective:
    """Return the objective for streams that begin at the frames `starts`.

    `features` holds (frames, dimensions) for each stream, and at least one frame in total.
    `shrinkage`, from 0 to 1, interpolates S_T towards a multiple of the identity.
    `anchors` (2, dimensions) are the talkers' means over the whole recording. Each counts as
    `anchor_frame_count` frames of its group.
    """
    lengths = np.array([len(stream_features) for stream_features in features])
    rows = np.concatenate(features, dtype=float)
    if anchors is None:
        anchors = np.zeros((2, rows.shape[1]))
        anchor_frame_count = 0.0
    total_frame_count = len(rows) + 2 * anchor_frame_count
    mean = (rows.sum(axis=0) + anchor_frame_count * anchors.sum(axis=0)) / total_frame_count
    rows, anchors = rows - mean, anchors - mean
    scatter = rows.T @ rows + anchor_frame_count * anchors.T @ anchors
    whitening = compute_whitening_matrix(scatter, shrinkage)
    cumulative_sums = np.concatenate([np.zeros((1, rows.shape[1])), rows.cumsum(axis=0)])
    objective = Objective(
        feature_sums=np.diff(cumulative_sums[np.cumsum([0, *lengths])], axis=0) @ whitening,
        frame_counts=lengths.astype(float),
        anchor_sum=anchor_frame_count * anchors[1] @ whitening,
        anchor_frame_count=anchor_frame_count,
        total_frame_count=total_frame_count,
        overlaps=find_overlapping_pairs(starts, lengths),
        settings=settings,
    )
    return replace(objective, scale=_estimate_penalty_scale(objective))
