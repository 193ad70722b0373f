from dataclasses import replace

import numpy as np
import pytest

from cochannel_gui.edits.grouping_edits import move_items, set_lock_states, swap_talkers
from cochannel_gui.edits.items import Item
from cochannel_gui.grouping.search import run_genetic_search
from cochannel_gui.pipeline.sequential_grouping import (
    build_grouping,
    build_search_problem,
    search_pending_sections,
)
from cochannel_gui.pipeline.waveforms import render_talkers
from cochannel_gui.settings import SETTINGS, FeatureKind, NumberSetting, Settings, Stage
from cochannel_gui.tandem.lock_state import LockState


@pytest.mark.parametrize("active_count", [0, 1, 2])
@pytest.mark.parametrize("features", FeatureKind)
def test_search_handles_up_to_two_active_streams(separation, active_count, features):
    stream_count = len(separation.sections[0].streams)
    discarded_items = [Item(0, index) for index in range(active_count, stream_count)]
    edited = set_lock_states(
        replace(separation, settings=Settings(features=features)),
        dict.fromkeys(discarded_items, LockState.DISCARDED),
    )
    searched = search_pending_sections(edited)
    assert min(active_count, 1) <= searched.talker_count <= active_count
    assert all(np.isfinite(render_talkers(searched, stage, 0, 16000)).all() for stage in Stage)


@pytest.mark.parametrize("bound", ["minimum", "maximum"])
def test_search_fitness_is_finite_at_the_bounds_of_all_settings(separation, bound):
    keywords = {
        keyword: getattr(setting, bound)
        for keyword, setting in SETTINGS.items()
        if isinstance(setting, NumberSetting)
    }
    searched = search_pending_sections(replace(separation, settings=Settings(**keywords)))
    assert np.isfinite(searched.best_fitness).all()


def test_grouping_generations_hold_the_search_that_found_it(separation):
    grouping = separation.groupings[0]
    generations = grouping.generations
    expected_generations = list(run_genetic_search(build_search_problem(separation, 0)))
    assert len(generations) > 1
    for actual, expected in zip(generations, expected_generations, strict=True):
        assert actual.number == expected.number
        np.testing.assert_array_equal(actual.population, expected.population)
    np.testing.assert_array_equal(grouping.talker_indices, generations[-1].best_talker_indices)
    assert grouping.best_fitness == tuple(generation.fitness[0] for generation in generations)
    assert grouping.mean_fitness == tuple(generation.fitness.mean() for generation in generations)


def test_build_grouping_with_generation_count_retains_all_generations(separation):
    generations = separation.groupings[0].generations
    grouping = build_grouping(generations, separation.settings, 1)
    np.testing.assert_array_equal(grouping.talker_indices, generations[0].best_talker_indices)
    assert (len(grouping.best_fitness), grouping.generations) == (1, generations)


def test_edits_clear_grouping_generations_until_the_next_search(separation):
    assert swap_talkers(separation, 0).groupings[0].generations == ()
    edited = move_items(separation, [Item(0, 0)])
    assert edited.groupings[0].generations == ()
    last_generation = search_pending_sections(edited).groupings[0].generations[-1]
    assert last_generation.best_talker_indices[0] == 1 - Item(0, 0).get_talker(separation)
