import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cochannel_gui.grouping.objective import build_objective
from cochannel_gui.grouping.search import (
    Generation,
    SearchProblem,
    find_exhaustive_optimum,
    run_genetic_search,
)
from cochannel_gui.pipeline.sequential_grouping import build_search_problem
from cochannel_gui.settings import MAX_STALL_GENERATIONS, FeatureKind, Settings
from tests.grouping.synthetic_streams import SEEDS, generate_streams


def generate_problem(seed, /, stream_count=14, **settings):
    features, starts, talker_indices = generate_streams(seed, stream_count)
    objective = build_objective(features, starts, Settings(**settings))
    return SearchProblem(objective, talker_indices, np.ones(stream_count, bool))


def run_search_with_locks(seed, population_size):
    """Return a problem in which every third stream is locked, and its generations."""
    problem = generate_problem(seed, population=population_size, seed=seed % 100)
    problem = replace(problem, is_movable=np.arange(14) % 3 > 0)
    return problem, list(run_genetic_search(problem))


@given(SEEDS, st.integers(2, 40))
def test_search_fitness_is_monotonic(seed, population_size):
    _, generations = run_search_with_locks(seed, population_size)
    for previous, current in pairwise(generations):
        assert current.fitness[0] >= previous.fitness[0] - 1e-12
    numbers = [generation.number for generation in generations]
    assert numbers == list(range(1, len(generations) + 1))


@given(SEEDS, st.integers(2, 40))
def test_search_preserves_locked_streams(seed, population_size):
    problem, generations = run_search_with_locks(seed, population_size)
    assert (generations[-1].population[:, ::3] == problem.reference_talkers[::3]).all()


def list_best_fitness(seed, /, **settings):
    plain_settings = {"local_search": False, "early_stop": False, "seed": seed % 100}
    problem = generate_problem(seed, 20, **plain_settings | settings)
    return np.array([generation.fitness[0] for generation in run_genetic_search(problem)])


@given(SEEDS, st.integers(2, 40))
def test_plain_search_without_operators_never_improves(seed, population_size):
    best_fitness = list_best_fitness(
        seed, population=population_size, generations=10, crossover=0, mutation=0
    )
    assert len(best_fitness) == 10
    assert (best_fitness <= best_fitness[0] + 1e-9).all()


def test_plain_search_converges_only_with_moderate_mutation():
    moderate, excessive = (list_best_fitness(1, mutation=rate) for rate in (0.01, 0.5))
    assert moderate[-1] > excessive.max()
    assert (np.diff(excessive) < 0).sum() > 10


@given(SEEDS, st.booleans())
def test_early_stop_ends_the_search_after_the_last_record(seed, local_search):
    settings = {"population": 10, "generations": 30, "local_search": local_search}
    full = list_best_fitness(seed, **settings)
    stopped = list_best_fitness(seed, early_stop=True, **settings)
    assert len(full) == 30
    np.testing.assert_array_equal(stopped, full[: len(stopped)])
    record_number = np.argmax(stopped > stopped.max() - 1e-12) + 1
    assert len(stopped) == min(record_number + MAX_STALL_GENERATIONS, 30)


def test_search_is_seeded_and_preserves_global_random_state():
    state = random.getstate()
    baseline, same_seed, different_seed = (
        list(run_genetic_search(generate_problem(1, seed=seed)))[2] for seed in (5, 5, 6)
    )
    assert (baseline.population == same_seed.population).all()
    assert (baseline.population != different_seed.population).any()
    assert random.getstate() == state


def test_search_finds_exhaustive_optimum(separation):
    problems = [generate_problem(seed) for seed in range(20)]
    problems += [
        build_search_problem(replace(separation, settings=Settings(features=kind, seed=seed)), 0)
        for kind in (FeatureKind.LEARNED, FeatureKind.GFCC)
        for seed in range(3)
    ]
    is_optimal = [
        list(run_genetic_search(problem))[-1].fitness[0] >= find_exhaustive_optimum(problem) - 1e-9
        for problem in problems
    ]
    assert np.mean(is_optimal) >= 0.95


@pytest.mark.parametrize("stream_count", [1, 7, 8, 9, 70])
def test_generation_population_round_trips_through_chromosomes(stream_count):
    population = np.random.default_rng(0).random((6, stream_count)) < 0.5
    chromosomes = np.packbits(population, axis=1, bitorder="little")
    generation = Generation(1, chromosomes, stream_count, np.zeros(6))
    np.testing.assert_array_equal(generation.population, population, strict=True)
    expected_best = population[0].astype(np.int8)
    np.testing.assert_array_equal(generation.best_talker_indices, expected_best, strict=True)


@pytest.mark.parametrize("stream_count", [7, 8, 9, 70])
def test_generation_population_matches_its_sorted_fitness(stream_count):
    problem = generate_problem(0, stream_count, population=10, generations=3)
    for generation in run_genetic_search(problem):
        assert generation.population.shape == (10, stream_count)
        assert problem.compute_fitness(generation.population) == pytest.approx(generation.fitness)
        assert (np.diff(generation.fitness) <= 0).all()
