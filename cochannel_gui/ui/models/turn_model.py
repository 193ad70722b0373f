"""Keeps the turns of the displayed result up to date."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from cochannel_gui.core.separation import Separation
from cochannel_gui.core.turns import Turns
from cochannel_gui.pipeline.turns import ActivityCache, find_outdated_sections, find_turns
from cochannel_gui.ui.models.document import Document
from cochannel_gui.ui.services.tasks import TaskKey, TaskManager, pause_workers


def _get_inputs(result: Separation) -> tuple[object, ...]:
    """Return all that the turns depend on, which excludes the tiers and the names."""
    return (
        result.sections,
        result.groupings,
        result.talker_clusters,
        result.settings,
        result.shortest_pause_seconds,
    )


class TurnModel(QObject):
    """`turns` comes from a worker, and keeps its old value until then."""

    changed = Signal()

    def __init__(self, document: Document, tasks: TaskManager) -> None:
        super().__init__(document)
        self._document, self._tasks = document, tasks
        self.turns = Turns()
        self._inputs: tuple[object, ...] = ()  # of `turns`
        self._cache: ActivityCache = {}
        document.opened.connect(self._on_document_opened)
        document.changed.connect(self._start_update)

    @property
    def _is_current(self) -> bool:
        return _get_inputs(self._document.displayed_result) == self._inputs

    def count_outdated_sections(self) -> int:
        """Return the number of sections that `get_current_turns` would have to read."""
        if self._is_current:
            return 0
        return len(find_outdated_sections(self._document.displayed_result, self._cache))

    def _on_document_opened(self) -> None:
        self.turns, self._inputs, self._cache = Turns(), (), {}

    def _start_update(self) -> None:
        # A regrouping changes the document again, and must not compete with this for the GIL.
        if not self._document.is_open or self._document.is_awaiting_grouping or self._is_current:
            self._tasks.cancel(TaskKey.TURNS)
            return
        result, cache = self._document.displayed_result, self._cache
        self._tasks.start(
            TaskKey.TURNS,
            lambda task: find_turns(result, cache, task.check_cancelled),
            partial(self._set_turns, result),
        )

    def _set_turns(self, result: Separation, turns: Turns) -> None:
        self._inputs, self.turns = _get_inputs(result), turns
        self.changed.emit()

    def get_current_turns(self) -> Turns:
        """Return `turns`, after finding them on this thread if they are out of date."""
        if not self._is_current:
            result = self._document.displayed_result
            with pause_workers():
                self._set_turns(result, find_turns(result, self._cache))
        return self.turns
