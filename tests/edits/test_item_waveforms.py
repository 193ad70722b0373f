import numpy as np
import pytest

from cochannel_gui.auditory.filterbank import CENTER_FREQUENCIES, HOP_LENGTH
from cochannel_gui.edits.grouping_edits import move_items, set_lock_states, toggle_lock
from cochannel_gui.edits.item_waveforms import render_items
from cochannel_gui.edits.range_edits import paint_units
from cochannel_gui.evaluation.metrics import compute_si_sdr, compute_snr
from cochannel_gui.settings import Stage
from cochannel_gui.tandem.lock_state import LockState
from tests.separation_helpers import (
    find_loudest_segment,
    find_loudest_stream,
    get_sample_slice,
    render_all_samples,
)


def test_render_items_matches_the_difference_from_moving_a_stream(separation):
    item = find_loudest_stream(separation)
    sample_slice = get_sample_slice(separation, item)
    locked = toggle_lock(separation, [item])
    difference = render_all_samples(locked) - render_all_samples(move_items(locked, [item]))
    expected = difference[item.get_talker(locked), sample_slice]
    actual = render_items(separation, [item], Stage.REFINED, 0, len(separation.recording.samples))
    assert compute_snr(expected, actual[sample_slice]) > 15
    assert not actual[sample_slice.stop + 2 * HOP_LENGTH :].any()


def test_render_items_matches_the_difference_from_moving_a_segment(separation):
    item = find_loudest_segment(separation)
    with_segment, without_segment = (
        render_all_samples(set_lock_states(separation, {item: lock_state}))[0]
        for lock_state in (LockState.FIRST_TALKER, LockState.SECOND_TALKER)
    )
    waveform = render_items(separation, [item], Stage.REFINED, 0, len(with_segment))
    assert compute_snr(waveform, with_segment - without_segment) > 20


def test_render_items_has_higher_si_sdr_at_the_refined_stage(ground_truth, separation):
    item = find_loudest_stream(separation)
    sample_slice = get_sample_slice(separation, item)

    def compute_best_si_sdr(stage):
        waveform = render_items(separation, [item], stage, 0, 48000)[sample_slice]
        return max(
            compute_si_sdr(source[sample_slice], waveform) for source in ground_truth.sources
        )

    assert compute_best_si_sdr(Stage.REFINED) > compute_best_si_sdr(Stage.VOICED)


@pytest.mark.parametrize("stage", Stage)
def test_render_items_omits_units_painted_for_the_other_talker(separation, stage):
    item = find_loudest_stream(separation)
    talker = item.get_talker(separation)
    mask = np.zeros(separation.sections[0].levels.shape, bool)
    mask[:, CENTER_FREQUENCIES > 2000] = True

    def compute_band_energies(result):
        power = np.abs(np.fft.rfft(render_items(result, [item], stage, 0, 48000))) ** 2
        hertz = np.fft.rfftfreq(48000, 1 / 16000)
        return np.array([power[hertz < 1500].sum(), power[hertz > 2500].sum()])

    own_ratios, other_ratios = (
        compute_band_energies(paint_units(separation, 0, mask, index))
        / compute_band_energies(separation)
        for index in (talker, 1 - talker)
    )
    assert own_ratios.tolist() == [1, 1]
    assert other_ratios == pytest.approx([1, 0], abs=0.01)
