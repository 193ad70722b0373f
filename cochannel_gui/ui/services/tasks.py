"""Runs work in background threads, and delivers its results on the GUI thread."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from cochannel_gui.errors import CochannelError, format_error

_MAX_PAUSE_SECONDS = 0.1
_is_gui_idle = threading.Event()
_is_gui_idle.set()


class TaskKey(Enum):
    """The kinds of background work."""

    ANALYZE = auto()
    AUTOSAVE = auto()
    BATCH = auto()
    COMPARE_SEARCHES = auto()
    EDIT = auto()
    EXERCISE = auto()
    EXPORT = auto()
    FIGURE = auto()
    IDEAL_MASK = auto()
    IMPORT_ANNOTATIONS = auto()
    IMPORT_OUTPUTS = auto()
    IMPORT_SOURCES = auto()
    MAP = auto()
    OPEN = auto()
    PLAY = auto()
    RECORD = auto()
    REGROUP = auto()
    REPLACE_STREAMS = auto()
    REPLAY = auto()
    SAVE = auto()
    SCORE = auto()
    SWEEP = auto()
    TABLE = auto()
    TOUR = auto()
    TURNS = auto()
    WAVEFORMS = auto()

    @property
    def outlives_document(self) -> bool:
        """Whether a task of this kind continues when another document opens."""
        return self in (TaskKey.BATCH, TaskKey.EXPORT, TaskKey.OPEN)


@dataclass(frozen=True)
class TaskId:
    """A new task cancels the running one with the same ID."""

    key: TaskKey
    path: Path | None = None  # lets exports to different files run concurrently


class TaskCancelled(BaseException):
    """Unwinds a worker, past any `except Exception`."""


@contextmanager
def pause_workers() -> Iterator[None]:
    """Make workers block in `check_cancelled`, so that the GUI thread gets the GIL for drawing.

    No lock is taken and each pause is bounded, so the enclosed code cannot deadlock with a worker.
    """
    is_outermost = _is_gui_idle.is_set()
    _is_gui_idle.clear()
    try:
        yield
    finally:
        if is_outermost:
            _is_gui_idle.set()


class Task:
    """All that a worker thread shares with the GUI thread: cancellation, progress and updates."""

    def __init__(self, task_id: TaskId, title: str, post_update: Callable[[Task, Any], None]):
        self.task_id = task_id
        self.title = title
        self.progress = 0.0
        # For `TaskManager` only. It must not refer to this task, or the result would stay in memory
        # until the garbage collector finds the cycle.
        self.final_callback: Future[Callable[[], object]] = Future()
        self._post_update = post_update
        self._is_cancelled = threading.Event()

    @property
    def is_cancelled(self) -> bool:
        """Whether the task's results are no longer delivered."""
        return self._is_cancelled.is_set()

    def cancel(self) -> None:
        """Set the cancellation flag. The GUI calls `TaskManager.cancel` instead."""
        self._is_cancelled.set()

    def raise_if_cancelled(self) -> None:
        """Raise `TaskCancelled` if cancelled, without ever pausing. For real-time audio."""
        if self.is_cancelled:
            raise TaskCancelled

    def check_cancelled(self) -> None:
        """Block during `pause_workers`, then raise `TaskCancelled` if cancelled."""
        _is_gui_idle.wait(_MAX_PAUSE_SECONDS)
        self.raise_if_cancelled()

    def report_progress(self, fraction: float) -> None:
        """Set the completed `fraction`, from 0 to 1, and check for cancellation."""
        self.progress = fraction
        self.check_cancelled()

    def send_update(self, value: Any) -> None:
        """Check for cancellation, and pass `value` to `on_update` on the GUI thread."""
        self.check_cancelled()
        self._post_update(self, value)


@dataclass(frozen=True)
class _Delivery:
    task: Task
    callback: Callable[[], object]
    is_final: bool


def _ignore(value: object) -> None:
    pass


class TaskManager(QObject):
    """Runs at most one task for each `TaskId`. A cancelled task's results are never delivered."""

    started = Signal(object)  # TaskId
    failed = Signal(str, object)  # message, TaskId
    finished = Signal(object)  # TaskId; after success, failure or `cancel`, but not replacement
    changed = Signal()  # after `started` or `finished`
    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._tasks: dict[TaskId, Task] = {}
        self._threads: list[threading.Thread] = []
        self._held_deliveries: dict[TaskKey, list[_Delivery]] = {}
        self._hold_counts: Counter[TaskKey] = Counter()  # holds may end in any order
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def running_tasks(self) -> list[Task]:
        """The tasks whose results are still expected, oldest first."""
        return list(self._tasks.values())

    def is_running(self, *keys: TaskKey) -> bool:
        """Whether a task of any of these kinds is running."""
        return any(task_id.key in keys for task_id in self._tasks)

    def start[Result](
        self,
        key: TaskKey,
        work: Callable[[Task], Result],
        on_success: Callable[[Result], object] = _ignore,
        *,
        on_update: Callable[[Any], object] = _ignore,
        title: str = "",
        path: Path | None = None,
    ) -> None:
        """Call `work` in a new thread. It must use only its arguments and immutable data.

        A task with a `title` shows progress, and the user can cancel it.
        """
        task_id = TaskId(key, path)

        def post_update(task: Task, value: Any) -> None:
            self._posted.emit(_Delivery(task, partial(on_update, value), is_final=False))

        def run_task() -> None:
            callback: Callable[[], object]
            try:
                callback = partial(on_success, work(task))
            except TaskCancelled:
                return
            except Exception as error:
                if not isinstance(error, CochannelError):
                    logging.exception("The task %s failed", key.name)
                callback = partial(self.failed.emit, format_error(error), task_id)
            task.final_callback.set_result(callback)
            self._posted.emit(_Delivery(task, callback, is_final=True))

        if replaced_task := self._tasks.get(task_id):
            replaced_task.cancel()
        task = self._tasks[task_id] = Task(task_id, title, post_update)
        thread = threading.Thread(target=run_task, name=key.name, daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()
        self.started.emit(task_id)
        self.changed.emit()

    def _deliver(self, delivery: _Delivery) -> None:
        task_id = delivery.task.task_id
        if delivery.task.is_cancelled:
            return
        if task_id.key in self._held_deliveries:
            self._held_deliveries[task_id.key].append(delivery)
        elif delivery.is_final:
            self._tasks.pop(task_id).cancel()  # which discards any later delivery
            try:
                delivery.callback()
            finally:
                self.finished.emit(task_id)
                self.changed.emit()
        else:
            delivery.callback()

    def wait_for_result(self, key: TaskKey) -> None:
        """Block until any task of kind `key` ends, and deliver its result. No event loop runs."""
        if task := self._tasks.get(TaskId(key)):
            self._deliver(_Delivery(task, task.final_callback.result(), is_final=True))

    @contextmanager
    def hold_results(self, key: TaskKey) -> Iterator[None]:
        """Postpone the results of tasks of kind `key`, which a modal dialog would deliver."""
        self._hold_counts[key] += 1
        self._held_deliveries.setdefault(key, [])
        try:
            yield
        finally:
            self._hold_counts[key] -= 1
            if not self._hold_counts[key]:
                for delivery in self._held_deliveries.pop(key):
                    self._posted.emit(delivery)

    def cancel(self, *targets: TaskKey | TaskId) -> None:
        """Cancel the tasks with these IDs, or of these kinds."""
        task_ids = [i for i in self._tasks if i in targets or i.key in targets]
        for task_id in task_ids:
            self._tasks.pop(task_id).cancel()
        for task_id in task_ids:
            self.finished.emit(task_id)
        if task_ids:
            self.changed.emit()

    def cancel_document_tasks(self) -> None:
        """Cancel every task that belongs to the open document."""
        self.cancel(*(key for key in TaskKey if not key.outlives_document))

    def shut_down(self, timeout_seconds: float) -> None:
        """Cancel every task, and wait up to `timeout_seconds` in all for the threads to end."""
        while self._tasks:  # a slot of `finished` may start another
            self.cancel(*TaskKey)
        deadline = time.monotonic() + timeout_seconds
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))
