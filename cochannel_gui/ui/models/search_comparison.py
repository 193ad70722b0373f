"""Other searches of the current section, which the fitness plot can overlay."""

from collections.abc import Hashable
from dataclasses import replace
from enum import StrEnum
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from cochannel_gui.core.separation import Grouping, Separation
from cochannel_gui.pipeline.linking import add_gfcc_clusters, update_talker_clusters
from cochannel_gui.pipeline.sequential_grouping import build_search_problem, search_section
from cochannel_gui.settings import SETTINGS
from cochannel_gui.ui.models.document import Document
from cochannel_gui.ui.services.tasks import Task, TaskKey, TaskManager

OTHER_SEED_COUNT = 5
_OBJECTIVE_KEYWORDS = frozenset({"features", "lam", "a", "b"})
_MAX_LISTED_DIFFERENCES = 2
_SEED_MODULUS = 2**31


class Overlay(StrEnum):
    """Which other searches are plotted."""

    NONE = "none"
    PREVIOUS = "previous"
    SEEDS = "seeds"


class ComparedSearches(NamedTuple):
    """The best J in each generation of each search, and their legend."""

    curves: tuple[tuple[float, ...], ...] = ()
    description: str = ""


def _search_other_seeds(result: Separation, index: int, task: Task) -> ComparedSearches:
    result, curves = add_gfcc_clusters(result), []
    for offset in range(1, OTHER_SEED_COUNT + 1):
        settings = replace(result.settings, seed=(result.settings.seed + offset) % _SEED_MODULUS)
        grouping = search_section(replace(result, settings=settings), index, task.check_cancelled)
        if not grouping.best_fitness:
            return ComparedSearches()
        curves.append(grouping.best_fitness)
    lowest, highest = (f"{find(curve[-1] for curve in curves):.3f}" for find in (min, max))
    ending = f"all end at {lowest}" if lowest == highest else f"end at {lowest} to {highest}"
    return ComparedSearches(tuple(curves), f"{OTHER_SEED_COUNT} other seeds {ending}")


def _has_same_fitness(result: Separation, index: int, grouping: Grouping) -> bool:
    """Whether the objective of section `index` gives `grouping` the J that it recorded."""
    problem = build_search_problem(result, index)
    if problem is None or len(problem.is_movable) != len(grouping.talker_indices):
        return False
    fitness = problem.compute_fitness(grouping.talker_indices > 0)
    return bool(np.isclose(fitness, grouping.best_fitness[-1]))


def _load_previous_search(
    previous: Separation, result: Separation, index: int, task: Task
) -> ComparedSearches:
    grouping = previous.groupings[index]
    if index in previous.pending_section_indices:
        grouping = search_section(update_talker_clusters(previous), index, task.check_cancelled)
    if not grouping.best_fitness:
        return ComparedSearches((), "No previous run")
    changed_settings = [
        setting
        for setting in SETTINGS.values()
        if previous.settings.get_value(setting) != result.settings.get_value(setting)
    ]
    differences = [f"{s.label} {previous.settings.format_value(s)}" for s in changed_settings]
    if len(differences) > _MAX_LISTED_DIFFERENCES:
        preset = previous.settings.preset
        differences = [f"{preset} preset" if preset else f"{len(differences)} other settings"]
    if previous.sections != result.sections:
        differences.append("before the edit")
    description = f"previous: {', '.join(differences) or 'the same settings'}"
    is_reweighted = any(setting.keyword in _OBJECTIVE_KEYWORDS for setting in changed_settings)
    if is_reweighted or not _has_same_fitness(result, index, grouping):
        description += "; J not comparable"
    return ComparedSearches((grouping.best_fitness,), description)


class SearchComparison(QObject):
    """Computes `searches` only on request, since they are needed only while they are plotted."""

    changed = Signal()

    def __init__(self, document: Document, tasks: TaskManager) -> None:
        super().__init__(document)
        self._document, self._tasks = document, tasks
        self.overlay = Overlay.NONE
        self.searches = ComparedSearches()
        self._requested_key: Hashable = None
        # Before the last undo step, and before the last one that changed settings or sections.
        self._last_replaced_result: Separation | None = None
        self._previous_result: Separation | None = None
        document.changed.connect(self._update_previous_result)

    def _update_previous_result(self) -> None:
        old, new = self._document.previous_result, self._document.result
        if old is not self._last_replaced_result:
            self._last_replaced_result = old
            if old is None or (old.settings, old.sections) != (new.settings, new.sections):
                self._previous_result = old

    def set_overlay(self, overlay: Overlay) -> None:
        """Choose which searches `request_searches` computes."""
        self.overlay = overlay
        self.changed.emit()

    def discard_searches(self) -> None:
        """Clear `searches`, and cancel their computation."""
        self._requested_key, self.searches = None, ComparedSearches()
        self._tasks.cancel(TaskKey.COMPARE_SEARCHES)

    def request_searches(self, index: int) -> None:
        """Discard `searches` unless they are those of section `index`, and compute new ones."""
        document = self._document
        result = document.displayed_result_without_preview
        if self.overlay == Overlay.NONE or not result.is_complete or document.is_awaiting_grouping:
            self.discard_searches()
            return
        previous = None if document.is_showing_reference else self._previous_result
        key = (
            self.overlay,
            result.sections[index],
            result.settings,
            result.talker_clusters,
            self.overlay == Overlay.PREVIOUS and previous,
        )
        if key == self._requested_key:
            return
        self.discard_searches()
        self._requested_key = key
        if self.overlay == Overlay.SEEDS:
            work = partial(_search_other_seeds, result, index)
        elif previous:
            work = partial(_load_previous_search, previous, result, index)
        else:
            self.searches = ComparedSearches((), "No previous run: change a setting")
            return
        self._tasks.start(TaskKey.COMPARE_SEARCHES, work, self._set_searches)

    def _set_searches(self, searches: ComparedSearches) -> None:
        self.searches = searches
        self.changed.emit()
