from cochannel_gui.pipeline.reestimation import run_reestimation_rounds
from cochannel_gui.settings import Stage
from tests.separation_helpers import find_loudest_stream, get_stream


def test_run_reestimation_rounds_recovers_a_missing_stream(
    ground_truth, separation, separation_with_missing_stream
):
    missing_stream = get_stream(separation, find_loudest_stream(separation))
    reestimated = run_reestimation_rounds(separation_with_missing_stream, 2)
    tracks = reestimated.sections[0].build_pitch_tracks(reestimated.groupings[0].talker_indices)
    deviations = abs(tracks[:, missing_stream.frame_slice] / missing_stream.pitch - 1)
    assert (deviations < 0.05).any(axis=0).mean() > 0.5
    old_score, new_score = (
        ground_truth.compute_scores(result, Stage.REFINED)[0].mean()
        for result in (separation_with_missing_stream, reestimated)
    )
    assert new_score > old_score
