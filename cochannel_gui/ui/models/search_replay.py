"""Replays the search of the current section, generation by generation."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from cochannel_gui.core.separation import Grouping, Separation
from cochannel_gui.grouping.search import Generation, find_exhaustive_optimum
from cochannel_gui.pipeline.linking import replace_groupings
from cochannel_gui.pipeline.sequential_grouping import (
    build_grouping,
    build_search_problem,
    search_section,
)
from cochannel_gui.ui.models.document import Document
from cochannel_gui.ui.models.search_comparison import SearchComparison
from cochannel_gui.ui.models.selection import Selection
from cochannel_gui.ui.services.tasks import Task, TaskKey, TaskManager

DEFAULT_GENERATIONS_PER_SECOND = 8


def _find_optimum(result: Separation, section_index: int, task: Task) -> float | None:
    problem = build_search_problem(result, section_index)
    if problem and problem.is_movable.any():
        return find_exhaustive_optimum(problem, task.check_cancelled)
    return None


class SearchReplay(QObject):
    """Previews the generations that the section's grouping kept from its search.

    A grouping that has none, such as one read from a project, is searched again with its seed.
    """

    changed = Signal()

    def __init__(self, document: Document, selection: Selection, tasks: TaskManager) -> None:
        super().__init__(document)
        self._document, self._selection, self._tasks = document, selection, tasks
        self.comparison = SearchComparison(document, tasks)
        self.section_index = 0
        self.generations: tuple[Generation, ...] = ()
        self.optimum: float | None = None  # the highest J, if the streams are few enough
        # The generation displayed instead of the result; 0 while `generations` are awaited.
        self.previewed_number: int | None = None
        self._problem_key: Hashable = None
        self._is_requested = self._is_loaded = False
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._show_next_generation)
        self.set_replay_rate(DEFAULT_GENERATIONS_PER_SECOND)
        for signal in (document.changed, selection.items_changed, selection.cursor_moved):
            signal.connect(self._update_problem)

    @property
    def is_running(self) -> bool:
        """Whether the generations advance by themselves."""
        return self._timer.isActive()

    @property
    def generation_number(self) -> int:
        """The generation, from 1, whose best grouping is displayed, or 0."""
        if self.previewed_number is not None and not self._document.is_showing_reference:
            return self.previewed_number
        if not self.generations:
            return 0
        grouping = self._document.displayed_result_without_preview.groupings[self.section_index]
        return min(len(grouping.best_fitness), len(self.generations))

    def _update_problem(self) -> None:
        document = self._document
        result, index = document.displayed_result_without_preview, self._selection.section_index
        key = None
        if result.is_complete:
            key = result.sections[index], result.settings, result.talker_clusters
        if self.previewed_number and not document.is_previewing:
            self.previewed_number = None
            self._timer.stop()
        if document.is_showing_reference:
            self._timer.stop()
        if key != self._problem_key:
            self._problem_key, self.generations, self.optimum = key, (), None
            self._is_requested = self._is_loaded = False
            self.section_index = index
            self._tasks.cancel(TaskKey.REPLAY)
            self.end_preview()
        if key and not self._is_requested and not document.is_awaiting_grouping:
            self._is_requested = True
            self._request_generations(result, index)
        self.changed.emit()

    def _request_generations(self, result: Separation, index: int) -> None:
        grouping = result.groupings[index]
        if grouping.generations and grouping.settings == result.settings:
            self._on_search_finished(result, grouping)
        else:
            self._tasks.start(
                TaskKey.REPLAY,
                lambda task: search_section(result, index, task.check_cancelled),
                partial(self._on_search_finished, result),
            )

    def _on_search_finished(self, result: Separation, grouping: Grouping) -> None:
        self.generations, self._is_loaded = grouping.generations, True
        work = partial(_find_optimum, result, self.section_index)
        self._tasks.start(TaskKey.REPLAY, work, self._set_optimum)
        if self.previewed_number is not None and not self._document.is_showing_reference:
            self._show_generation(max(self.previewed_number, 1))
        self.changed.emit()

    def _set_optimum(self, optimum: float | None) -> None:
        self.optimum = optimum
        self.changed.emit()

    def _build_grouping(self, number: int) -> Grouping:
        return build_grouping(self.generations, self._document.result.settings, number)

    def _show_generation(self, number: int) -> None:
        if not self._is_loaded:
            self.previewed_number = 0
        elif number < len(self.generations):
            self.previewed_number = number
            self._document.set_preview(self.section_index, self._build_grouping(number))
        else:
            self._commit_generation(len(self.generations), "Finish the search")
        self.changed.emit()

    def _show_next_generation(self) -> None:
        self._show_generation((self.previewed_number or 0) + 1)

    def _commit_generation(self, number: int, text: str) -> None:
        result = self._document.result
        self.end_preview()
        current = result.groupings[self.section_index]
        if number and current.settings == result.settings and len(current.best_fitness) != number:
            groupings = {self.section_index: self._build_grouping(number)}
            self._document.commit_edit(text, replace_groupings(result, groupings))

    def end_preview(self) -> None:
        """Stop replaying, and display the result unchanged."""
        self._timer.stop()
        self.previewed_number = None
        self._document.clear_preview()
        self.changed.emit()

    def toggle_running(self) -> None:
        """Start, resume or pause the replay."""
        if self.is_running:
            self._timer.stop()
        elif self._document.is_editable:
            self._timer.start()
            self._show_next_generation()
        self.changed.emit()

    def step_forward(self) -> None:
        """Pause, and show the next generation."""
        self._timer.stop()
        if self._document.is_analyzed:
            self._show_next_generation()

    def seek_generation(self, number: int) -> None:
        """Pause, and show generation `number`, counted from 1."""
        self._timer.stop()
        self._show_generation(number)

    def stop_search(self) -> None:
        """Make the previewed generation's best grouping the result."""
        if self.previewed_number is not None:
            self._commit_generation(self.previewed_number, "Stop the search")

    def set_replay_rate(self, generations_per_second: float) -> None:
        """Set how fast the generations advance."""
        self._timer.setInterval(round(1000 / generations_per_second))
