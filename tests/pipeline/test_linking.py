from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest

from cochannel_gui.core.mixdown import array_to_recording
from cochannel_gui.core.separation import Separation
from cochannel_gui.edits.grouping_edits import toggle_discard
from cochannel_gui.edits.items import Item
from cochannel_gui.edits.range_edits import RangeAssignment, assign_ranges
from cochannel_gui.pipeline.analysis import AnalysisLevel
from cochannel_gui.pipeline.linking import _recompute_clusters
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.settings import Settings, Stage
from cochannel_gui.tandem.lock_state import LockState
from tests.separation_helpers import compute_energies, render_all_samples

TURN_COUNT = 5


class ThreeTalkerCase(NamedTuple):
    separation: Separation
    turn_samples: slice  # TURN_COUNT turns of equal length, in which two talkers alternate


@pytest.fixture(scope="module")
def three_talker_case(example_sources):
    """The third talker speaks first and longest, so it is one of the two clusters."""
    first, second = example_sources["same-sex"]
    third = np.tile(example_sources["easy"][1], 4)
    mixture = np.concatenate([third, first, second, first, second, first])
    separation = separate_recording(array_to_recording(mixture, 16000), Settings())
    return ThreeTalkerCase(separation, slice(len(third), len(mixture)))


def find_louder_outputs(separation, turn_samples):
    turns = render_all_samples(separation)[:, turn_samples].reshape(2, TURN_COUNT, -1)
    return compute_energies(turns).argmax(axis=0).tolist()


def test_talker_indices_are_consistent_across_sections_turns_and_pauses(conversation):
    ground_truth, separation = conversation
    assert len(separation.sections) > 2
    assert ground_truth.compute_scores(separation, Stage.REFINED)[0].min() > 12


def test_third_voice_note_is_set_only_for_three_talkers(three_talker_case, separation):
    assert "third voice" in three_talker_case.separation.third_talker_note
    assert not separation.third_talker_note


def test_discards_in_one_section_recluster_the_whole_recording(three_talker_case):
    separation, turn_samples = three_talker_case
    items = [Item(0, index) for index in range(len(separation.sections[0].streams))]
    edited = search_pending_sections(toggle_discard(separation, items))
    louder_outputs = find_louder_outputs(edited, turn_samples)
    assert louder_outputs != find_louder_outputs(separation, turn_samples)
    assert louder_outputs in ([0, 1, 0, 1, 0], [1, 0, 1, 0, 1])
    reclustered = search_pending_sections(replace(edited, are_clusters_outdated=True))
    assert reclustered.talker_clusters is edited.talker_clusters


def test_range_for_an_ignored_voice_regroups_its_other_turns(three_talker_case):
    separation, turn_samples = three_talker_case
    start, turn_seconds = (
        turn_samples.start / 16000,
        (turn_samples.stop - turn_samples.start) / 16000 / TURN_COUNT,
    )
    assignments = [
        RangeAssignment(
            start + turn * turn_seconds, start + (turn + 1) * turn_seconds, LockState(turn)
        )
        for turn in (0, 1)
    ]
    edited = search_pending_sections(assign_ranges(separation, assignments))
    assert find_louder_outputs(edited, turn_samples) == [0, 1, 0, 1, 0]


def test_adaptation_is_independent_of_the_analysis_level(conversation):
    separation = conversation.separation
    quick = separate_recording(separation.recording, Settings(), AnalysisLevel.SLOTS)
    assert separation.talker_clusters.discriminants is not None
    assert np.array_equal(render_all_samples(quick), render_all_samples(separation))


def test_edit_does_not_adapt_a_project_that_was_saved_without_adaptation(conversation):
    separation = conversation.separation
    old_clusters = replace(separation.talker_clusters, discriminants=None)
    edited = replace(separation, talker_clusters=old_clusters, are_clusters_outdated=True)
    assert _recompute_clusters(edited).talker_clusters.discriminants is None
