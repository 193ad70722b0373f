import numpy as np
import pytest
import soxr

from cochannel_gui.core.mixdown import array_to_recording
from cochannel_gui.edits.item_statistics import find_changed_streams
from cochannel_gui.errors import CochannelError
from cochannel_gui.evaluation.metrics import compute_si_sdr_improvement
from cochannel_gui.io.stream_table import format_stream_table
from cochannel_gui.pipeline.external_outputs import build_external_separation, fit_output_gains
from cochannel_gui.pipeline.masks import compute_section_masks
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.pipeline.sequential_grouping import build_search_problem
from cochannel_gui.pipeline.turns import find_turns
from cochannel_gui.pipeline.waveforms import iter_talker_blocks
from cochannel_gui.settings import Settings, Stage


def render_all(separation, stage=Stage.REFINED):
    return np.hstack(list(iter_talker_blocks(separation, stage)))


@pytest.mark.parametrize("scales", [(1, 1), (-1, 1), (40, -0.002), (32768, 32768)])
def test_gains_undo_scale_and_polarity(ground_truth, scales):
    waveforms = np.array(ground_truth.sources) * np.float32(scales)[:, None]
    assert fit_output_gains(ground_truth.recording, waveforms) * scales == pytest.approx(1, 1e-3)


def test_gains_near_one_are_exactly_one(ground_truth):
    waveforms = np.array(ground_truth.sources) * np.float32(0.95)
    assert fit_output_gains(ground_truth.recording, waveforms).tolist() == [1, 1]


def test_gains_of_degenerate_outputs_stay_moderate(ground_truth):
    recording = ground_truth.recording
    mixture, source = recording.samples, ground_truth.sources[0]
    noise = np.random.default_rng(0).normal(0, 1e-6, len(mixture))
    for second, expected in ((mixture, 0.5), (source, 1), (0 * source, 1), (noise, 1)):
        gains = fit_output_gains(recording, np.array([mixture, second], np.float32))
        assert gains == pytest.approx([expected, expected], 0.01)


def test_unrelated_outputs_are_rejected(ground_truth, example_sources):
    recording, (first, second) = ground_truth.recording, ground_truth.sources
    others = [np.resize(source, len(first)) for source in example_sources["same-sex"]]
    for waveforms in (others, [0 * first] * 2, np.roll([first, second], 800, axis=1)):
        with pytest.raises(CochannelError, match=r"hold only \d% of the energy"):
            fit_output_gains(recording, np.array(waveforms))
    with pytest.raises(CochannelError, match="Output 2 is not part of"):
        fit_output_gains(recording, np.array([first, others[0]]))


@pytest.mark.parametrize("step", [1, -1])
def test_outputs_take_our_order_and_are_rendered_unchanged(conversation, step):
    ground_truth, separation = conversation
    is_swapped = ground_truth.compute_scores(separation, Stage.REFINED)[1]
    sources = np.array(ground_truth.sources)[:: -1 if is_swapped else 1]
    # They do not sum to the mixture, so neither can be derived from the other.
    outputs = sources + np.random.default_rng(0).normal(0, 0.002, sources.shape).astype(np.float32)
    external = build_external_separation(separation, outputs[::step], "noisy")
    for stage in Stage:
        assert np.array_equal(render_all(external, stage), outputs)
        masks = compute_section_masks(external, 0, stage)
        assert np.array_equal(masks, external.get_section_masks(0))
    ideal_mask = ground_truth.get_ideal_mask(separation.sections[0]) ^ is_swapped
    assert np.average((masks[0] > 0.5) == ideal_mask, weights=external.sections[0].energy) > 0.99
    scores, is_external_swapped = ground_truth.compute_scores(external, Stage.REFINED)
    expected_score = compute_si_sdr_improvement(sources, ground_truth.recording.samples, outputs)
    assert (scores.mean(), is_external_swapped) == (pytest.approx(expected_score, 1e-3), is_swapped)


def test_outputs_above_16_kilohertz_keep_their_high_band(ground_truth):
    sources = soxr.resample(np.transpose(ground_truth.sources), 16000, 44100).T.copy()
    sources[0] += 0.01 * np.sin(2 * np.pi * 12000 / 44100 * np.arange(sources.shape[1]))
    separation = separate_recording(array_to_recording(sources.sum(axis=0), 44100), Settings())
    rendered = render_all(build_external_separation(separation, sources, "clean"))
    assert np.array_equal(rendered, sources) or np.array_equal(rendered[::-1], sources)


def test_streams_differ_where_the_outputs_change_places(conversation):
    separation = conversation.separation
    outputs, last_section = render_all(separation), separation.sections[-1]
    outputs[:, last_section.start * 160 :] = outputs[::-1, last_section.start * 160 :]
    external = build_external_separation(separation, outputs, "swapping")
    changed_fractions = [
        section.stream_energy[find_changed_streams(separation, external, index)].sum()
        / max(section.stream_energy.sum(), 1e-9)
        for index, section in enumerate(separation.sections)
    ]
    assert max(changed_fractions[:-1]) < 0.01 and changed_fractions[-1] > 0.99


def test_turns_follow_the_outputs(separation):
    mixture = separation.recording.samples
    external = build_external_separation(separation, np.array([mixture, 0 * mixture]), "lazy")
    assert sorted(len(times) > 0 for times in find_turns(external).talker_times) == [False, True]


def test_outputs_have_no_objective(separation):
    external = build_external_separation(separation, render_all(separation), "same")
    assert build_search_problem(external, 0) is None and not external.best_fitness
    assert format_stream_table(external).splitlines()[1].endswith(",,free")
