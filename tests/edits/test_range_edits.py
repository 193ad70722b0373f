import numpy as np
import pytest
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

from cochannel_gui.core.mixdown import array_to_recording
from cochannel_gui.edits.grouping_edits import move_items, swap_talkers
from cochannel_gui.edits.items import Item
from cochannel_gui.edits.pitch_edits import analyze_with_pitch_tracks, draw_contour
from cochannel_gui.edits.range_edits import RangeAssignment, assign_ranges, paint_units
from cochannel_gui.io.project.reader import load_project
from cochannel_gui.io.project.writer import save_project
from cochannel_gui.pipeline.masks import compute_section_masks
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.settings import Settings, Stage
from cochannel_gui.tandem.contours import Contour
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from tests.separation_helpers import (
    compute_energies,
    find_loudest_stream,
    get_sample_slice,
    render_all_samples,
)


def assign_range(separation, start, end, state):
    assignment = RangeAssignment(start, end, LockState(state))
    return search_pending_sections(assign_ranges(separation, [assignment]))


def list_lock_states(section, start, stop):
    return {s.lock_state for s in section.streams if s.start < stop and s.stop > start}


@pytest.mark.parametrize("sample_rate", [16000, 44100])
def test_assign_ranges_silences_the_other_talker_or_both(example_sources, sample_rate):
    samples = soxr.resample(sum(example_sources["easy"]), 16000, sample_rate)
    separation = separate_recording(array_to_recording(samples, sample_rate), Settings())
    inside = slice(round(1.05 * sample_rate), round(1.95 * sample_rate))
    outside = slice(round(2.05 * sample_rate), None)
    samples = separation.recording.samples
    for state in (0, 1, 2):
        edited = assign_range(separation, 1, 2, state)
        expected = np.outer([state == 0, state == 1], samples[inside])
        for stage in Stage:
            actual = render_all_samples(edited, stage)[:, inside]
            assert compute_energies(actual - expected).max() < 1e-4 * compute_energies(
                samples[inside]
            )
        total = render_all_samples(edited).sum(axis=0)
        np.testing.assert_allclose(total[outside], samples[outside], atol=1e-5)
        assert list_lock_states(edited.sections[0], 100, 200) == {state}
        assert list_lock_states(edited.sections[0], 0, 100) == {LockState.UNLOCKED}


def test_assign_ranges_spans_sections_up_to_the_last_sample(conversation):
    separation = conversation.separation
    outputs = render_all_samples(assign_range(separation, 2, np.inf, 1))
    assert not outputs[0, 32000:].any()
    assert assign_ranges(separation, [RangeAssignment(900, 901, LockState(0))]) is separation


def test_assign_ranges_replaces_earlier_edits(separation):
    painted = paint_units(assign_range(separation, 1, 2, 2), 50, np.ones((20, 128), bool), 0)
    section = assign_range(painted, 0.5, 1.5, 1).sections[0]
    assert section.painted_talkers is None
    assert list_lock_states(section, 50, 150) == {LockState.SECOND_TALKER}
    assert list_lock_states(section, 150, 200) == {LockState.DISCARDED}
    cleared = assign_range(painted, 0, 9, LockState.UNLOCKED).sections[0]
    assert cleared.is_unlocked.all() and cleared.compute_unit_states() is None


def test_move_items_is_heard_inside_a_range_and_under_paint(separation):
    edited = paint_units(assign_range(separation, 0, 9, 0), 0, np.ones((900, 128), bool), 0)
    item = find_loudest_stream(edited)
    moved = search_pending_sections(move_items(edited, [item]))
    mask = compute_section_masks(moved, 0, Stage.VOICED)[1]
    assert np.array_equal(mask > 0, item.get_unit_mask(moved))
    energies = compute_energies(render_all_samples(moved)[:, get_sample_slice(moved, item)])
    assert energies[1] > 0.2 * energies.sum()


def test_swap_talkers_swaps_ranges_and_paint(separation):
    edited = paint_units(assign_range(separation, 1, 2, 0), 220, np.ones((9, 128), bool), 1)
    states = swap_talkers(assign_range(edited, 2.5, 2.6, 2), 150).sections[0].compute_unit_states()
    assert states[[50, 120, 170, 225, 255], 0].tolist() == [-1, 0, 1, 0, 2]


def test_pitch_edits_lock_new_streams_inside_a_range(separation):
    edited = assign_range(separation, 1, 2, 1)
    drawn = draw_contour(edited, Contour(80, np.full(60, 150.0)), [])
    tracks = np.full((2, separation.recording.frame_count), [[120.0], [200.0]])
    for section in (drawn.sections[0], *analyze_with_pitch_tracks(edited, tracks)):
        assert list_lock_states(section, 100, 200) == {LockState.SECOND_TALKER}


@pytest.mark.parametrize("talker_index", [0, 1])
def test_paint_units_moves_only_the_painted_band(conversation, talker_index):
    separation = conversation.separation
    start = separation.sections[1].start - 100
    mask = np.zeros((200, 128), bool)
    mask[:, 90:] = True  # above 2.7 kHz
    samples = slice((start + 10) * 160, (start + 190) * 160)
    solo = assign_range(separation, 0, np.inf, 1 - talker_index)
    outputs = render_all_samples(paint_units(solo, start, mask, talker_index))[:, samples]
    spectra = abs(np.fft.rfft(outputs * np.hanning(outputs.shape[1]))) ** 2
    hertz = np.fft.rfftfreq(outputs.shape[1], 1 / 16000)
    high, low = spectra[:, hertz > 3500].sum(axis=1), spectra[:, hertz < 2000].sum(axis=1)
    assert high[talker_index] > 1000 * high[1 - talker_index]
    assert low[1 - talker_index] > 1000 * low[talker_index]


def test_paint_units_locks_a_covered_stream_and_erases(separation):
    item = find_loudest_stream(separation)
    talker_index, mask = 1 - item.get_talker(separation), item.get_unit_mask(separation)
    painted = paint_units(separation, 0, mask, talker_index)
    assert item.get_lock_state(painted) == talker_index
    assert painted.sections[0].is_locked.sum() == 1
    assert paint_units(painted, 0, mask, talker_index) is painted
    assert paint_units(painted, 0, mask, UNASSIGNED).sections[0].painted_talkers is None


def test_ranges_and_paint_sound_the_same_after_saving(tmp_path, conversation):
    base = conversation.separation
    edited = assign_range(assign_range(base, 1, 7, 0), 8, 9, 2)
    edited = search_pending_sections(paint_units(edited, 200, np.ones((50, 128), bool), 1))
    for saved_base in (None, base):
        save_project(edited, tmp_path / "a", saved_base)
        loaded = load_project(tmp_path / "a", saved_base)
        assert np.array_equal(render_all_samples(loaded), render_all_samples(edited))


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.floats(-1, 4), st.floats(0, 2), st.sampled_from(LockState)), max_size=4)
)
def test_assign_ranges_keeps_streams_consistent_with_ranges(separation, ranges):
    assignments = [RangeAssignment(start, start + length, state) for start, length, state in ranges]
    edited = assign_ranges(separation, assignments)
    old_section, section = separation.sections[0], edited.sections[0]
    assert section.stream_lengths.sum() == old_section.stream_lengths.sum()
    assert np.array_equal(section.stream_units > 0, old_section.stream_units > 0)
    for index, stream in enumerate(section.streams):
        assert set(section.copy_range_states()[stream.frame_slice]) == {stream.lock_state}
        if stream.lock_state.is_locked:
            assert Item(0, index).get_talker(edited) == stream.lock_state


def test_range_for_a_second_talker_leaves_a_single_talker_whole(example_sources):
    samples = np.tile(example_sources["easy"][0], 3)
    separation = separate_recording(array_to_recording(samples, 16000), Settings())
    edited = assign_range(separation, 0.5, 0.7, 1)
    assert (edited.is_single_talker, edited.talker_count) == (True, 2)
    energies = compute_energies(render_all_samples(edited)[:, 24000:])
    assert energies[1] < 1e-4 * energies[0]
