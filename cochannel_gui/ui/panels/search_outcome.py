"""Says why a search ended, and what it missed."""

from collections.abc import Sequence

import numpy as np

from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Grouping
from cochannel_gui.grouping.search import Generation
from cochannel_gui.settings import MAX_STALL_GENERATIONS

_MIN_FITNESS_GAP = 0.0005  # a smaller one would be displayed as 0.000


def describe_search_outcome(
    section: Section, grouping: Grouping, generations: Sequence[Generation], optimum: float | None
) -> str:
    """Return why the search of `grouping` ended, or "" if `generations` are not that search.

    `generations` is the complete search, of which a stopped `grouping` recorded only the start.
    """
    settings, fitness = grouping.settings, grouping.best_fitness
    if settings is None or not 0 < len(fitness) <= len(generations):
        return ""
    last_generation = generations[len(fitness) - 1]
    if not np.isclose(fitness[-1], last_generation.fitness[0]):
        return ""
    if not section.is_unlocked.any():
        return "Ended: every stream is locked"
    if len(fitness) < len(generations):
        parts = ["Stopped by you"]
    elif len(fitness) == settings.generations:
        parts = ["Ended: generation limit"]
    else:
        parts = [f"Ended: no gain for {MAX_STALL_GENERATIONS} generations"]
    if not settings.local_search and last_generation.diversity == 0:
        parts.append("no diversity")
    if optimum is not None and optimum - max(fitness) >= _MIN_FITNESS_GAP:
        parts.append(f"{optimum - fitness[-1]:.3f} below the optimum")
    elif (gap := max(fitness) - fitness[-1]) >= _MIN_FITNESS_GAP:
        parts.append(f"{gap:.3f} below its own best")
    return "; ".join(parts)
