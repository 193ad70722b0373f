import numpy as np
import pytest
from scipy import stats

from cochannel_gui.evaluation.comparison import SNR, compute_paired_difference


def test_compute_paired_difference_equals_paired_t_test_on_common_mixtures():
    rng = np.random.default_rng(0)
    reference = rng.normal(8, 4, 12)
    scores = reference + rng.normal(1, 1, 12)
    rows = [{"a": a, "b": b} for a, b in zip(scores, reference, strict=True)]
    difference = compute_paired_difference([*rows, {"a": 99.0}, {"b": 99.0}], "a", "b", SNR)
    low, high = stats.ttest_rel(scores, reference).confidence_interval()
    assert difference.mean == pytest.approx(((low + high) / 2, (high - low) / 2, 12))
    assert difference.format_interval() == f"{low:+.2f} to {high:+.2f}"
    assert difference.higher_count == (scores > reference).sum() == 12 - difference.lower_count
    assert difference.is_significant


@pytest.mark.parametrize(
    ("differences", "expected_texts"),
    [([], ("–", "")), ([-1.0], ("−1.00", "")), ([-1e-6] * 3, ("+0.00", "+0.00 to +0.00"))],
)
def test_paired_difference_is_not_significant_without_evidence(differences, expected_texts):
    rows = [{"a": difference, "b": 0.0} for difference in differences]
    difference = compute_paired_difference(rows, "a", "b", SNR)
    assert (difference.format_mean(), difference.format_interval()) == expected_texts
    assert not difference.is_significant
