from itertools import product

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import norm

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT
from cochannel_gui.auditory.gfcc import DCT_MATRIX
from cochannel_gui.errors import CochannelError
from cochannel_gui.evaluation.baseline import (
    DiagonalGmm,
    assign_with_overlap_constraint,
    reconstruct_features,
    train_baseline,
)
from tests.batch.helpers import create_speech_directory

NO_OVERLAPS = np.zeros((3, 0), int)
FRAME_COUNT = 6


@pytest.fixture
def prior():
    """Three components that overlap enough for none to dominate the posterior."""
    rng = np.random.default_rng(0)
    return DiagonalGmm(
        np.log([0.5, 0.3, 0.2]),
        rng.normal(1, 0.03, (3, CHANNEL_COUNT)),
        rng.uniform(0.04, 0.05, (3, CHANNEL_COUNT)),
    )


@pytest.fixture
def loudness():
    return np.random.default_rng(1).normal(1, 0.2, (FRAME_COUNT, CHANNEL_COUNT))


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    """Models of the sources of the first two examples, with all four as the background."""
    speech_directory = create_speech_directory(tmp_path_factory.mktemp("talkers"))
    return train_baseline(speech_directory, speech_directory)


def compute_accuracy(actual_talkers, expected_talkers, energies):
    return np.average(np.equal(actual_talkers, expected_talkers), weights=energies)


def test_assign_with_overlap_constraint_separates_overlapping_streams():
    overlaps = np.array([[0, 1], [1, 2], [20, 20]])
    talker_indices = assign_with_overlap_constraint(np.array([5.0, 6, 2, -1]), overlaps)
    assert talker_indices.tolist() == [0, 1, 0, 1]


def test_assign_with_overlap_constraint_uses_sign_without_overlaps():
    assert assign_with_overlap_constraint(np.array([2.0, -1, 0]), NO_OVERLAPS).tolist() == [0, 1, 0]


def test_assign_with_overlap_constraint_accepts_no_streams():
    assert assign_with_overlap_constraint(np.zeros(0), NO_OVERLAPS).tolist() == []


@pytest.mark.parametrize(("overlap_frame_count", "expected"), [(3, [0, 0]), (4, [1, 0])])
def test_assign_with_overlap_constraint_ignores_short_overlaps(overlap_frame_count, expected):
    overlaps = np.array([[0], [1], [overlap_frame_count]])
    assert assign_with_overlap_constraint(np.array([1.0, 2]), overlaps).tolist() == expected


@pytest.mark.parametrize("seed", range(5))
def test_assign_with_overlap_constraint_matches_exhaustive_search(seed):
    rng, stream_count = np.random.default_rng(seed), 8
    ratios = rng.normal(size=stream_count)
    # Each stream overlaps at most one earlier stream, so the graph is a forest and two-colorable.
    pairs = [(rng.integers(i), i) for i in range(1, stream_count) if rng.random() < 0.7]
    overlaps = np.array([(*pair, 10) for pair in pairs]).T
    feasible_assignments = [
        assignment
        for assignment in product((0, 1), repeat=stream_count)
        if all(assignment[i] != assignment[j] for i, j in pairs)
    ]
    expected = max(feasible_assignments, key=lambda a: ratios[np.equal(a, 0)].sum())
    assert tuple(assign_with_overlap_constraint(ratios, overlaps)) == expected


def test_reconstruct_features_is_exact_without_missing_channels(prior, loudness):
    features, variances = reconstruct_features(prior, loudness, np.ones(loudness.shape, bool))
    np.testing.assert_array_equal(features, loudness @ DCT_MATRIX)
    np.testing.assert_array_equal(variances, np.zeros_like(features))


def test_reconstruct_features_uses_posterior_for_missing_channels(prior, loudness):
    is_present = np.random.default_rng(2).random(loudness.shape) < 0.5
    # The values of missing channels must not affect the result.
    features, variances = reconstruct_features(prior, np.where(is_present, loudness, 9), is_present)
    for index in range(FRAME_COUNT):
        log_densities = norm.logpdf(loudness[index], prior.means, np.sqrt(prior.variances))
        posterior = softmax(prior.log_weights + log_densities[:, is_present[index]].sum(axis=1))
        means = posterior @ prior.means
        channel_variances = posterior @ (prior.variances + (prior.means - means) ** 2)
        expected_features = np.where(is_present[index], loudness[index], means) @ DCT_MATRIX
        expected_variances = np.where(is_present[index], 0, channel_variances) @ DCT_MATRIX**2
        np.testing.assert_allclose(features[index], expected_features, atol=1e-9)
        np.testing.assert_allclose(variances[index], expected_variances, atol=1e-9)


@pytest.mark.parametrize(("target_id", "is_swapped"), [("easy-1", False), ("easy-2", True)])
def test_group_streams_assigns_target_to_first_talker(
    baseline, ground_truth, separation, target_id, is_swapped
):
    grouped = baseline.group_streams(separation, [target_id])
    (section,), (grouping,) = grouped.sections, grouped.groupings
    expected = ground_truth.find_stream_talkers(section, is_swapped)
    assert compute_accuracy(grouping.talker_indices, expected, section.stream_energy) > 0.9
    assert list(section.segment_overrides) == list(range(section.segment_count))
    ideal = ground_truth.apply_ideal_grouping(separation, includes_segments=True)
    expected = [index ^ is_swapped for index in ideal.sections[0].segment_overrides.values()]
    actual = list(section.segment_overrides.values())
    assert compute_accuracy(actual, expected, section.segment_energy) > 0.8


@pytest.mark.parametrize("talker_ids", [(), ("unknown",)])
def test_group_streams_tries_all_enrolled_talkers_if_ids_are_unknown(
    baseline, separation, talker_ids
):
    actual = baseline.group_streams(separation, talker_ids)
    expected = baseline.group_streams(separation, ["easy-1", "easy-2"])
    np.testing.assert_array_equal(
        actual.groupings[0].talker_indices, expected.groupings[0].talker_indices
    )
    assert actual.sections[0].segment_overrides == expected.sections[0].segment_overrides


def test_train_baseline_rejects_directories_without_audio(tmp_path):
    speech_directory, empty_directory = create_speech_directory(tmp_path / "a"), tmp_path / "b"
    empty_directory.mkdir()
    with pytest.raises(CochannelError, match="--enrol must have a subdirectory"):
        train_baseline(empty_directory, speech_directory)
    with pytest.raises(CochannelError, match="--background must contain audio"):
        train_baseline(speech_directory, empty_directory)
