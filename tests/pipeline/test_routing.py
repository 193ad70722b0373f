from dataclasses import replace

import numpy as np
import pytest

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.edits.grouping_edits import set_lock_states, toggle_lock
from cochannel_gui.edits.items import Item
from cochannel_gui.pipeline.routing import compute_gains
from cochannel_gui.tandem.lock_state import LockState
from tests.separation_helpers import compute_energies, find_loudest_stream, render_all_samples


def test_compute_gains_halves_an_ambiguous_stream_unless_it_is_locked(separation):
    section, item = separation.sections[0], find_loudest_stream(separation)
    streams = list(section.streams)
    stream = streams[item.index]
    midpoint = separation.talker_clusters.centroids.mean(axis=0)
    embeddings = np.broadcast_to(midpoint, stream.embeddings.shape)
    streams[item.index] = replace(stream, embeddings=embeddings)
    ambiguous = replace(separation, sections=(replace(section, streams=tuple(streams)),))
    gain_indices = stream.slot, stream.frame_slice
    np.testing.assert_allclose(compute_gains(ambiguous, 0)[gain_indices], 0.5, atol=0.01)
    locked = toggle_lock(ambiguous, [item])
    assert (compute_gains(locked, 0)[gain_indices] == 1 - item.get_talker(locked)).all()


@pytest.mark.parametrize("single_talker_turn_index", [2, 4])
def test_silent_talker_is_attenuated_by_25_db(conversation, single_talker_turn_index):
    ground_truth, separation = conversation
    turn_length = len(ground_truth.sources[0]) // 8
    start = single_talker_turn_index * turn_length
    energies = compute_energies(render_all_samples(separation)[:, start : start + turn_length])
    assert energies.min() < energies.max() * 10**-2.5


def test_discarding_all_streams_of_a_talker_silences_it_in_that_section(conversation):
    separation = conversation.separation
    second_talker_items = [
        Item(0, int(index)) for index in np.flatnonzero(separation.groupings[0].talker_indices)
    ]
    edited = set_lock_states(separation, dict.fromkeys(second_talker_items, LockState.DISCARDED))
    stop = separation.sections[0].stop * HOP_LENGTH - 800
    energies = compute_energies(render_all_samples(edited)[:, :stop])
    assert edited.talker_count == 2
    assert energies[1] < energies[0] * 1e-6
