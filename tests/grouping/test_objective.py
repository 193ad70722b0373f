import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cochannel_gui.grouping.objective import build_objective
from cochannel_gui.settings import Settings
from tests.grouping.synthetic_streams import SEEDS, generate_streams


def compute_separability_reference(groups):
    """Return tr(S_W⁻¹ S_B) from the scatter matrices."""
    total_mean = np.concatenate(groups).mean(axis=0)
    within_scatter = between_scatter = 0
    for rows in groups:
        mean = rows.mean(axis=0)
        within_scatter += (rows - mean).T @ (rows - mean)
        between_scatter += len(rows) * np.outer(mean - total_mean, mean - total_mean)
    return np.trace(np.linalg.solve(within_scatter, between_scatter))


def group_by_talker(features, talker_indices):
    return [
        np.concatenate([features[index] for index in np.flatnonzero(talker_indices == talker)])
        for talker in (0, 1)
    ]


@given(SEEDS, st.integers(3, 12), st.floats(0, 1), st.floats(-1, -0.01), st.floats(0, 50))
def test_compute_terms_matches_definition(seed, stream_count, lam, a, b):
    features, starts, talker_indices = generate_streams(seed, stream_count)
    objective = build_objective(features, starts, Settings(lam=lam, a=a, b=b))
    separability = compute_separability_reference(group_by_talker(features, talker_indices))
    pitch_counts = np.zeros((2, 400))
    for rows, start, talker_index in zip(features, starts, talker_indices, strict=True):
        pitch_counts[talker_index, start : start + len(rows)] += 1
    overlap_frame_count = (pitch_counts * (pitch_counts - 1) / 2).sum()
    penalty = 1 / (1 + np.exp(a * (overlap_frame_count - b)))
    fitness = lam * separability - (1 - lam) * objective.scale * penalty
    expected = (separability, overlap_frame_count, penalty, fitness)
    assert objective.compute_terms(talker_indices) == pytest.approx(expected, abs=1e-9)
    assert objective.compute_terms(1 - talker_indices) == pytest.approx(expected, abs=1e-9)


@given(SEEDS)
def test_build_objective_counts_anchors_as_frames_of_their_groups(seed):
    features, starts, talker_indices = generate_streams(seed, 6)
    anchors = np.random.default_rng(seed).normal(size=(2, 5))
    objective = build_objective(features, starts, Settings(), anchors=anchors, anchor_frame_count=7)
    groups = [
        np.vstack([rows, *[anchor] * 7])
        for rows, anchor in zip(group_by_talker(features, talker_indices), anchors, strict=True)
    ]
    expected = compute_separability_reference(groups)
    assert objective.compute_terms(talker_indices).separability == pytest.approx(expected)


@given(SEEDS, st.integers(1, 3), st.sampled_from([0.0, 1.0]))
def test_compute_terms_is_finite_for_singular_scatter_and_empty_group(
    seed, stream_count, shrinkage
):
    features = [rows[:2] for rows in generate_streams(seed, stream_count, 30)[0]]
    objective = build_objective(features, np.zeros(stream_count, int), Settings(), shrinkage)
    population = np.tril(np.ones((stream_count, stream_count)))
    assert np.isfinite(objective.compute_terms(population)).all()
    assert objective.compute_terms(np.ones(stream_count)).separability == 0
