"""Keeps the scores against the clean sources up to date."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from cochannel_gui.core.external_separation import ExternalSeparation
from cochannel_gui.core.section_state import get_section_state
from cochannel_gui.core.separation import Separation
from cochannel_gui.evaluation.ground_truth import GroundTruth, compute_ideal_products
from cochannel_gui.evaluation.metrics import Products, score_products
from cochannel_gui.settings import Stage
from cochannel_gui.ui.models.document import Document
from cochannel_gui.ui.models.view_state import ViewState
from cochannel_gui.ui.services.tasks import Task, TaskKey, TaskManager
from cochannel_gui.utils.arrays import Floats


class Scores(NamedTuple):
    """Each talker's score (2,) in dB, by the measure of the stage."""

    actual: Floats
    ideal: Floats | None  # of the same streams, ideally grouped; None for another system
    is_swapped: bool  # whether talker 1 is the second source


def _compute_scores(
    ground_truth: GroundTruth,
    separation: Separation,
    stage: Stage,
    cache: dict[Hashable, Products],
    task: Task,
) -> Scores:
    """`cache` only gains entries, so a cancelled worker may still share it."""
    actual_products, ideal_products = [], []
    is_external = isinstance(separation, ExternalSeparation)
    for index, section in enumerate(separation.sections):
        task.check_cancelled()
        actual_key = get_section_state(separation, index), stage
        ideal_key = section, stage, separation.settings.unvoiced_rule
        if actual_key not in cache:
            cache[actual_key] = ground_truth.compute_products(separation, index, stage)
        actual_products.append(cache[actual_key])
        if is_external:
            continue
        if ideal_key not in cache:
            cache[ideal_key] = compute_ideal_products(ground_truth, separation, index, stage)
        ideal_products.append(cache[ideal_key])
    actual, is_swapped = score_products(actual_products, stage)
    if is_external:
        return Scores(actual, None, is_swapped)
    ideal, is_ideal_swapped = score_products(ideal_products, stage)
    return Scores(actual, ideal[::-1] if is_swapped != is_ideal_swapped else ideal, is_swapped)


class ScoreModel(QObject):
    """The ground truth and the scores of the displayed result, if its sources are known."""

    changed = Signal()

    def __init__(self, document: Document, view: ViewState, tasks: TaskManager) -> None:
        super().__init__(document)
        self._document, self._view, self._tasks = document, view, tasks
        self.ground_truth: GroundTruth | None = None
        self.scores: Scores | None = None  # None while they are computed
        self.is_swapped = False  # as in the latest scores
        self._scored_key: Hashable = None
        self._cache: dict[Hashable, Products] = {}
        document.changed.connect(self._start_scoring)
        view.changed.connect(self._start_scoring)

    def _start_scoring(self) -> None:
        if not self._document.is_open:
            return
        separation, stage = self._document.displayed_result, self._view.stage
        if (separation, stage) == self._scored_key:
            return
        self._scored_key, sources = (separation, stage), separation.sources
        if sources is not (self.ground_truth and self.ground_truth.sources):
            self.ground_truth = sources and GroundTruth(separation.recording, sources)
            self._cache, self.is_swapped = {}, False
        self.scores = None
        self.changed.emit()
        if self.ground_truth and separation.is_complete:
            work = partial(_compute_scores, self.ground_truth, separation, stage, self._cache)
            self._tasks.start(TaskKey.SCORE, work, self._set_scores)
        else:
            self._tasks.cancel(TaskKey.SCORE)

    def _set_scores(self, scores: Scores) -> None:
        self.scores, self.is_swapped = scores, scores.is_swapped
        self.changed.emit()
