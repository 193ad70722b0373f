"""The current section's grouping and its score, at each point of a grid of λ and b."""

import math
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from cochannel_gui.core.section_state import get_section_state
from cochannel_gui.core.separation import Grouping, Separation
from cochannel_gui.evaluation.ground_truth import GroundTruth
from cochannel_gui.evaluation.metrics import score_products
from cochannel_gui.pipeline.linking import add_gfcc_clusters, replace_groupings
from cochannel_gui.pipeline.sequential_grouping import search_section
from cochannel_gui.settings import Settings, Stage
from cochannel_gui.ui.services.tasks import Task, TaskKey, TaskManager
from cochannel_gui.utils.arrays import Floats, Ints

# They include the values of both presets.
LAMBDA_VALUES = tuple(step / 10 for step in range(11))
B_VALUES = (0.0, 5.0, 15.0, 20.0, 50.0, 100.0, 200.0)
GRID_SHAPE = (len(LAMBDA_VALUES), len(B_VALUES))
type Cell = tuple[int, int]  # indices into LAMBDA_VALUES and B_VALUES


class MapRequest(NamedTuple):
    """What is mapped. Without `ground_truth` there are no scores."""

    result: Separation
    section_index: int
    ground_truth: GroundTruth | None
    stage: Stage

    @property
    def search_key(self) -> Hashable:
        """Everything that the groupings depend on."""
        result = self.result
        other_settings = apply_cell(result.settings, (0, 0))
        return result.sections[self.section_index], other_settings, result.talker_clusters

    @property
    def score_key(self) -> Hashable:
        """Everything else that the scores depend on."""
        return self.ground_truth and (self.ground_truth, self.stage)


def apply_cell(settings: Settings, cell: Cell) -> Settings:
    """Return `settings` with the λ and b of `cell`."""
    return replace(settings, lam=LAMBDA_VALUES[cell[0]], b=B_VALUES[cell[1]])


def locate_settings(settings: Settings) -> tuple[float, float]:
    """Return the fractional indices of the λ and b of `settings`, limited to the grid."""
    return (
        float(np.interp(settings.lam, LAMBDA_VALUES, range(len(LAMBDA_VALUES)))),
        float(np.interp(settings.b, B_VALUES, range(len(B_VALUES)))),
    )


def _compute_cells(
    request: MapRequest,
    known_talkers: dict[Cell, Ints],
    known_scores: dict[Cell, Floats],
    task: Task,
) -> None:
    """Sends (cell, talker indices, scores or None), outwards from the present λ and b."""
    result, index, ground_truth, stage = request
    result, center = add_gfcc_clusters(result), locate_settings(result.settings)
    cells = sorted(np.ndindex(*GRID_SHAPE), key=partial(math.dist, center))
    scores_by_state: dict[Hashable, Floats] = {}
    for count, cell in enumerate(cells):
        task.report_progress(count / len(cells))
        varied = replace(result, settings=apply_cell(result.settings, cell))
        talkers = known_talkers.get(cell)
        if talkers is None:
            talkers = search_section(varied, index, task.check_cancelled).talker_indices
        varied = replace_groupings(varied, {index: Grouping(talkers)})
        state = get_section_state(varied, index)
        if cell in known_scores:
            scores_by_state[state] = known_scores[cell]
        if ground_truth and state not in scores_by_state:
            products = ground_truth.compute_products(varied, index, stage)
            scores_by_state[state], _ = score_products([products], stage)
        task.send_update((cell, talkers, scores_by_state.get(state)))


class ParameterMap(QObject):
    """Fills its cells in the background, and keeps those that a new request leaves valid."""

    changed = Signal()

    def __init__(self, tasks: TaskManager) -> None:
        super().__init__(tasks)
        self._tasks = tasks
        self.talker_indices: dict[Cell, Ints] = {}
        self.scores: dict[Cell, Floats] = {}  # each talker's (2,), in dB
        self._search_key: Hashable = None
        self._score_key: Hashable = None
        self._is_started = False

    def pause_mapping(self) -> None:
        """Cancel the task. `start_mapping` continues with the missing cells."""
        self._is_started = False
        self._tasks.cancel(TaskKey.MAP)

    def discard_outdated_cells(self, request: MapRequest | None) -> None:
        """Keep only what is valid for `request`."""
        search_key, score_key = (request.search_key, request.score_key) if request else (None, None)
        if search_key != self._search_key:
            self.talker_indices = {}
        if (search_key, score_key) != (self._search_key, self._score_key):
            self._search_key, self._score_key, self.scores = search_key, score_key, {}
            self.pause_mapping()

    def start_mapping(self, request: MapRequest) -> None:
        """Compute the missing cells, unless that has started. The user may have cancelled it."""
        self.discard_outdated_cells(request)
        finished_cells = self.scores if request.ground_truth else self.talker_indices
        if not self._is_started and len(finished_cells) < math.prod(GRID_SHAPE):
            self._is_started = True
            work = partial(_compute_cells, request, dict(self.talker_indices), dict(self.scores))
            self._tasks.start(TaskKey.MAP, work, on_update=self._store_cell, title="Mapping")

    def _store_cell(self, update: tuple[Cell, Ints, Floats | None]) -> None:
        cell, self.talker_indices[cell], scores = update
        if scores is not None:
            self.scores[cell] = scores
        self.changed.emit()
