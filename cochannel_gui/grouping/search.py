"""The genetic search for the grouping with the highest J."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cochannel_gui.grouping.objective import Objective
from cochannel_gui.settings import MAX_STALL_GENERATIONS
from cochannel_gui.utils.arrays import Bools, Floats, Ints, freeze_arrays, split_range
from cochannel_gui.utils.cancellation import CancelCheck, never_cancel

MAX_EXHAUSTIVE_STREAM_COUNT = 20
_EXHAUSTIVE_BATCH_SIZE = 4096
_LOCAL_SEARCH_SAMPLE_SIZE = 20  # the approximate number of individuals, in a large population
_MIN_LOCAL_SEARCH_STRIDE = 4  # in fitness ranks
_GLOBAL_RANDOM_LOCK = threading.Lock()


def _unpack_chromosomes(chromosomes: NDArray[np.uint8], stream_count: int) -> Bools:
    return np.unpackbits(chromosomes, axis=1, count=stream_count, bitorder="little").view(bool)


@dataclass(frozen=True, eq=False)
class Generation:
    """One generation of the search, fittest individual first."""

    number: int  # from 1
    # (size, bytes): `population` as little-endian bits, since a `Grouping` stores every generation.
    chromosomes: NDArray[np.uint8]
    stream_count: int
    fitness: Floats  # (size,)

    def __post_init__(self) -> None:
        freeze_arrays(self.chromosomes, self.fitness)

    @property
    def population(self) -> Bools:
        """(size, streams): each individual's talker index for each stream."""
        return _unpack_chromosomes(self.chromosomes, self.stream_count)

    @property
    def best_talker_indices(self) -> Ints:
        """int8 (streams,): the fittest individual."""
        return self.population[0].astype(np.int8)

    @cached_property
    def diversity(self) -> float:
        """The expected fraction of streams on which two random individuals differ."""
        allele_frequencies = self.population.mean(axis=0)
        return float(np.mean(2 * allele_frequencies * (1 - allele_frequencies)))


@dataclass(frozen=True, eq=False)
class SearchProblem:
    """An objective, with the constraints on the groupings of its streams."""

    objective: Objective
    # (streams,): a likely grouping that includes the locks, and defines the order of the talkers.
    reference_talkers: Ints
    is_movable: Bools  # (streams,): whether the search may flip the stream

    def align_population(self, population: Bools) -> Bools:
        """Apply the locks, and complement each individual whose complement is nearer the reference.

        J(g) = J(not g). Without alignment, crossover would mix opposite talker orders, the colors
        would alternate between generations, and the search would undo a user's lock by flipping
        all other streams.
        """
        reference = self.reference_talkers > 0
        is_different = (population ^ reference) & self.is_movable
        weights = self.objective.frame_counts * self.is_movable
        is_complemented = is_different @ weights > weights.sum() / 2
        return np.asarray(reference ^ is_different ^ (is_complemented[:, None] & self.is_movable))

    @cached_property
    def flip_masks(self) -> Bools:
        """(moves, streams): the neighborhood of the local search.

        A move flips no stream, all streams after some index, one stream, or two that overlap.
        """
        stream_count = len(self.is_movable)
        suffixes = ~np.tri(stream_count, dtype=bool)
        singles = np.eye(stream_count, dtype=bool)
        first_streams, second_streams, _ = self.objective.overlaps
        pairs = singles[first_streams] | singles[second_streams]
        return np.asarray(np.concatenate([suffixes, singles, pairs]) & self.is_movable)

    def compute_fitness(self, population: Bools) -> Floats:
        """Return J (...) for each grouping in `population` (..., streams)."""
        return np.asarray(self.objective.compute_terms(population).fitness)


class _FitnessStub:
    """Accepts DEAP's `del individual.fitness.values`. Fitness is computed in batches instead."""

    values = property(fdel=lambda self: None)


class _Individual:
    """A chromosome as the bits of one integer, which makes cloning and crossover fast."""

    __slots__ = ("fitness_value", "genes")
    fitness = _FitnessStub()

    def __init__(self, genes: int, fitness_value: float) -> None:
        self.genes = genes
        self.fitness_value = fitness_value


def _generation_to_individuals(generation: Generation) -> list[_Individual]:
    genes = (int.from_bytes(row, "little") for row in map(bytes, generation.chromosomes))
    return list(map(_Individual, genes, generation.fitness.tolist(), strict=True))


def _individuals_to_population(individuals: list[_Individual], stream_count: int) -> Bools:
    byte_count = -(-stream_count // 8)
    buffer = b"".join(individual.genes.to_bytes(byte_count, "little") for individual in individuals)
    chromosomes = np.frombuffer(buffer, np.uint8).reshape(len(individuals), -1)
    return _unpack_chromosomes(chromosomes, stream_count)


def _apply_crossover(
    first: _Individual, second: _Individual, stream_count: int
) -> tuple[_Individual, _Individual]:
    """Apply two-point crossover in place. Streams are sorted by time, so it swaps a time range."""
    first_point = random.randrange(stream_count + 1)
    second_point = random.randrange(stream_count + 1)
    range_mask = ((1 << first_point) - 1) ^ ((1 << second_point) - 1)
    flip_mask = (first.genes ^ second.genes) & range_mask
    first.genes ^= flip_mask
    second.genes ^= flip_mask
    return first, second


@contextmanager
def _seed_global_random(seed: int) -> Iterator[None]:
    """Lock and seed the global `random` generator, which DEAP uses. Restore its state on exit."""
    with _GLOBAL_RANDOM_LOCK:
        state = random.getstate()
        random.seed(seed)
        try:
            yield
        finally:
            random.setstate(state)


def _build_generation(problem: SearchProblem, number: int, population: Bools) -> Generation:
    fitness = problem.compute_fitness(population)
    order = np.argsort(-fitness, kind="stable")
    chromosomes = np.packbits(population[order], axis=1, bitorder="little")
    return Generation(number, chromosomes, population.shape[1], fitness[order])


def _create_offspring(
    problem: SearchProblem, generation: Generation, rng: np.random.Generator
) -> Bools:
    """Return an aligned population after tournament selection, crossover and mutation."""
    from deap import algorithms, base, tools

    settings = problem.objective.settings
    toolbox = base.Toolbox()
    toolbox.clone = lambda individual: _Individual(individual.genes, individual.fitness_value)
    toolbox.register("mate", _apply_crossover, stream_count=generation.stream_count)
    individuals = _generation_to_individuals(generation)
    with _seed_global_random(int(rng.integers(2**32))):
        parents = tools.selTournament(
            individuals, settings.population, tournsize=2, fit_attr="fitness_value"
        )
        children = algorithms.varAnd(parents, toolbox, settings.crossover, mutpb=0)
    population = _individuals_to_population(children, generation.stream_count)
    return problem.align_population(population ^ (rng.random(population.shape) < settings.mutation))


def _apply_local_search(problem: SearchProblem, generation: Generation) -> Bools:
    """Return the best neighbor of individuals at evenly spaced ranks, from the fittest."""
    stride = max(len(generation.fitness) // _LOCAL_SEARCH_SAMPLE_SIZE, _MIN_LOCAL_SEARCH_STRIDE)
    selected = generation.population[::stride]
    neighbors = selected[:, None] ^ problem.flip_masks
    aligned = problem.align_population(neighbors.reshape(-1, generation.stream_count))
    neighbors = aligned.reshape(neighbors.shape)
    return neighbors[np.arange(len(selected)), problem.compute_fitness(neighbors).argmax(axis=1)]


def run_genetic_search(
    problem: SearchProblem, check_cancelled: CancelCheck = never_cancel
) -> Iterator[Generation]:
    """Yield each generation, starting with a random one.

    The local search retains the fittest individual. Without it, the best fitness can decrease.
    """
    settings = problem.objective.settings
    rng = np.random.default_rng(settings.seed)
    population = rng.random((settings.population, len(problem.is_movable))) < 0.5
    generation = record = _build_generation(problem, 1, problem.align_population(population))
    check_cancelled()
    yield generation
    while generation.number < settings.generations and problem.is_movable.any():
        if settings.early_stop and generation.number - record.number >= MAX_STALL_GENERATIONS:
            return
        population = _create_offspring(problem, generation, rng)
        if settings.local_search:
            improved = _apply_local_search(problem, generation)
            population[: len(improved)] = improved
        generation = _build_generation(problem, generation.number + 1, population)
        if generation.fitness[0] > record.fitness[0] + 1e-12:
            record = generation
        check_cancelled()
        yield generation


def find_exhaustive_optimum(
    problem: SearchProblem, check_cancelled: CancelCheck = never_cancel
) -> float | None:
    """Return the maximum of J, or None if over MAX_EXHAUSTIVE_STREAM_COUNT streams are movable."""
    movable_indices = np.flatnonzero(problem.is_movable)
    movable_count = len(movable_indices)
    if movable_count > MAX_EXHAUSTIVE_STREAM_COUNT:
        return None
    best_fitness = -np.inf
    # `align_population` maps a grouping and its complement to one form, so half of them suffice.
    for start, stop in split_range(0, 2 ** max(movable_count - 1, 0), _EXHAUSTIVE_BATCH_SIZE):
        check_cancelled()
        bits = (np.arange(start, stop)[:, None] >> np.arange(movable_count)) & 1
        population = np.zeros((stop - start, len(problem.is_movable)), bool)
        population[:, movable_indices] = bits
        fitness = problem.compute_fitness(problem.align_population(population))
        best_fitness = max(best_fitness, float(fitness.max()))
    return best_fitness
