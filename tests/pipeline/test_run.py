import pytest

from cochannel_gui.evaluation.metrics import compute_si_sdr_improvement
from cochannel_gui.settings import Stage
from tests.separation_helpers import render_all_samples


def test_each_stage_scores_higher_than_the_previous(ground_truth, separation):
    voiced_score, unvoiced_score, refined_score = (
        ground_truth.compute_scores(separation, stage)[0].mean() for stage in Stage
    )
    mixture = ground_truth.recording.analysis_samples
    voiced_db, unvoiced_db, refined_db = (
        compute_si_sdr_improvement(
            ground_truth.sources, mixture, render_all_samples(separation, stage)
        )
        for stage in Stage
    )
    assert 6 < voiced_score < unvoiced_score
    assert voiced_db < unvoiced_db < refined_db - 1
    assert refined_score == pytest.approx(refined_db, abs=0.01)
    assert refined_db > 11
