import gc
import threading
import weakref
from pathlib import Path

import pytest
import shiboken6
from PySide6.QtCore import QCoreApplication, QEvent

from cochannel_gui.errors import CochannelError
from cochannel_gui.ui.services import tasks as tasks_module
from cochannel_gui.ui.services.tasks import (
    Task,
    TaskCancelled,
    TaskId,
    TaskKey,
    TaskManager,
    pause_workers,
)

TIMEOUT_SECONDS = 30  # reached only by a failing test
EDIT_ID = TaskId(TaskKey.EDIT)


class GatedWorker:
    """A work function that blocks until `release`, and then returns or raises `outcome`."""

    def __init__(self, outcome=None):
        self.outcome = outcome
        self.task = self.thread = None
        self._started_event, self._release_event = threading.Event(), threading.Event()

    def __call__(self, task):
        self.task, self.thread = task, threading.current_thread()
        self._started_event.set()
        assert self._release_event.wait(TIMEOUT_SECONDS)
        if isinstance(self.outcome, Exception):
            raise self.outcome
        return self.outcome

    def wait_until_started(self):
        assert self._started_event.wait(TIMEOUT_SECONDS)

    def release(self):
        self._release_event.set()

    def finish(self):
        """Let the thread post its outcome and end, without delivering that outcome."""
        self.wait_until_started()
        self.release()
        join_thread(self.thread)


class ObservedEvent(threading.Event):
    """Sets `blocked_event` when a thread waits for it while it is clear."""

    def __init__(self):
        super().__init__()
        self.blocked_event = threading.Event()

    def wait(self, timeout=None):
        if not self.is_set():
            self.blocked_event.set()
        return super().wait(timeout)


def join_thread(thread):
    thread.join(TIMEOUT_SECONDS)
    assert not thread.is_alive()


def deliver_posted_results():
    QCoreApplication.sendPostedEvents(None, QEvent.Type.MetaCall)


def complete_worker(worker):
    worker.finish()
    deliver_posted_results()


def wait_until_idle(qtbot, manager):
    qtbot.waitUntil(lambda: not manager.running_tasks, timeout=1000 * TIMEOUT_SECONDS)


def create_task():
    return Task(EDIT_ID, "", lambda task, value: None)


@pytest.fixture
def manager(qapp):
    manager = TaskManager()
    yield manager
    manager.shut_down(TIMEOUT_SECONDS)
    shiboken6.delete(manager)  # the garbage collector could otherwise do so in a worker thread


@pytest.fixture
def start_worker(manager):
    """Starts a `GatedWorker` as a task. Each is released at the end of the test."""
    workers = []

    def start_gated_worker(key, outcome=None, *arguments, **options):
        worker = GatedWorker(outcome)
        workers.append(worker)
        manager.start(key, worker, *arguments, **options)
        worker.wait_until_started()
        return worker

    yield start_gated_worker
    for worker in workers:
        worker.release()


@pytest.fixture
def events(manager):
    """The signals of `manager` except `changed`, in order. Tests append results to it too."""
    events = []
    manager.started.connect(lambda task_id: events.append(("started", task_id)))
    manager.failed.connect(lambda message, task_id: events.append(("failed", message, task_id)))
    manager.finished.connect(lambda task_id: events.append(("finished", task_id)))
    return events


@pytest.fixture
def idle_event(monkeypatch):
    """Makes pauses observable, and removes their time limit."""
    event = ObservedEvent()
    event.set()
    monkeypatch.setattr(tasks_module, "_is_gui_idle", event)
    monkeypatch.setattr(tasks_module, "_MAX_PAUSE_SECONDS", TIMEOUT_SECONDS)
    return event


def test_updates_and_result_arrive_in_order_on_gui_thread(qtbot, manager):
    deliveries, worker_threads = [], []

    def send_numbers(task):
        worker_threads.append(threading.current_thread())
        for number in range(100):
            task.send_update(number)
        return "result"

    def record_delivery(value):
        deliveries.append((value, threading.current_thread()))

    manager.start(TaskKey.EDIT, send_numbers, record_delivery, on_update=record_delivery)
    wait_until_idle(qtbot, manager)
    assert deliveries == [(value, threading.main_thread()) for value in [*range(100), "result"]]
    assert worker_threads != [threading.main_thread()]


def test_success_emits_finished_after_result(manager, start_worker, events):
    manager.changed.connect(lambda: events.append(("changed", manager.is_running(TaskKey.EDIT))))
    complete_worker(start_worker(TaskKey.EDIT, "result", events.append))
    assert events == [
        ("started", EDIT_ID),
        ("changed", True),
        "result",
        ("finished", EDIT_ID),
        ("changed", False),
    ]


def test_task_is_running_until_its_result_is_delivered(manager, start_worker):
    start_worker(TaskKey.EDIT).finish()
    assert manager.is_running(TaskKey.SAVE, TaskKey.EDIT)
    assert not manager.is_running(TaskKey.SAVE)
    deliver_posted_results()
    assert not manager.is_running(TaskKey.EDIT)


def test_running_tasks_have_title_and_progress_oldest_first(manager, start_worker):
    start_worker(TaskKey.SAVE, title="Saving").task.report_progress(0.25)
    start_worker(TaskKey.EDIT)
    actual = [(task.title, task.progress) for task in manager.running_tasks]
    assert actual == [("Saving", 0.25), ("", 0)]


def test_on_success_can_start_task_with_same_id(qtbot, manager):
    results = []

    def start_second_task(_):
        manager.start(TaskKey.EDIT, lambda task: "second", results.append)

    manager.start(TaskKey.EDIT, lambda task: "first", start_second_task)
    wait_until_idle(qtbot, manager)
    assert results == ["second"]


def test_replaced_task_delivers_nothing_and_does_not_emit_finished(manager, start_worker, events):
    first = start_worker(TaskKey.EDIT, "first", events.append)
    second = start_worker(TaskKey.EDIT, "second", events.append)
    assert first.task.is_cancelled
    complete_worker(first)
    assert manager.running_tasks == [second.task]
    complete_worker(second)
    assert events == [("started", EDIT_ID), ("started", EDIT_ID), "second", ("finished", EDIT_ID)]


@pytest.mark.parametrize(
    "check_task",
    [
        Task.check_cancelled,
        Task.raise_if_cancelled,
        lambda task: task.report_progress(0.5),
        lambda task: task.send_update("update"),
    ],
    ids=["check_cancelled", "raise_if_cancelled", "report_progress", "send_update"],
)
def test_cancelled_worker_unwinds_past_except_exception(manager, events, check_task):
    worker, executed_clauses = GatedWorker(), []

    def run_guarded_work(task):
        worker(task)
        try:
            check_task(task)
        except Exception:
            executed_clauses.append("except")
        else:
            executed_clauses.append("else")
        finally:
            executed_clauses.append("finally")

    manager.start(TaskKey.EDIT, run_guarded_work, events.append, on_update=events.append)
    manager.cancel(TaskKey.EDIT)
    complete_worker(worker)
    assert executed_clauses == ["finally"]
    assert events == [("started", EDIT_ID), ("finished", EDIT_ID)]


@pytest.mark.parametrize("outcome", ["result", CochannelError("failure")], ids=["result", "error"])
def test_cancel_discards_deliveries_already_posted(manager, start_worker, events, outcome):
    worker = start_worker(TaskKey.EDIT, outcome, events.append, on_update=events.append)
    worker.task.send_update("update")
    worker.finish()
    manager.cancel(TaskKey.EDIT)
    deliver_posted_results()
    assert events == [("started", EDIT_ID), ("finished", EDIT_ID)]


def test_cancel_emits_finished_once_without_waiting_for_thread(manager, start_worker, events):
    worker = start_worker(TaskKey.EDIT)
    manager.changed.connect(lambda: events.append("changed"))
    manager.cancel(TaskKey.EDIT)
    manager.cancel(TaskKey.EDIT)
    assert worker.thread.is_alive()
    assert not manager.is_running(TaskKey.EDIT)
    assert events == [("started", EDIT_ID), ("finished", EDIT_ID), "changed"]


@pytest.mark.parametrize(
    ("error", "expected_message", "is_logged"),
    [
        (CochannelError("The file is empty."), "The file is empty.", False),
        (ValueError("invalid shape"), "Unexpected error: ValueError: invalid shape", True),
    ],
)
def test_error_emits_failed_then_finished(
    manager, start_worker, events, caplog, error, expected_message, is_logged
):
    complete_worker(start_worker(TaskKey.EDIT, error, events.append))
    assert events[1:] == [("failed", expected_message, EDIT_ID), ("finished", EDIT_ID)]
    assert not manager.running_tasks
    assert ("The task EDIT failed" in caplog.text) == is_logged


def test_exports_with_different_paths_run_concurrently(qtbot, manager):
    barrier, results = threading.Barrier(2, timeout=TIMEOUT_SECONDS), []
    for name in ("a.wav", "b.wav"):
        manager.start(TaskKey.EXPORT, lambda task: barrier.wait(), results.append, path=Path(name))
    wait_until_idle(qtbot, manager)
    assert sorted(results) == [0, 1]


def test_export_replaces_only_export_with_same_path(start_worker):
    workers = [
        start_worker(TaskKey.EXPORT, path=Path(name)) for name in ("a.wav", "b.wav", "a.wav")
    ]
    assert [worker.task.is_cancelled for worker in workers] == [True, False, False]


@pytest.mark.parametrize(
    ("target", "expected"),
    [(TaskId(TaskKey.EXPORT, Path("a.wav")), [True, False]), (TaskKey.EXPORT, [True, True])],
    ids=["task_id", "task_key"],
)
def test_cancel_selects_exports_by_id_or_key(manager, start_worker, target, expected):
    workers = [start_worker(TaskKey.EXPORT, path=Path(name)) for name in ("a.wav", "b.wav")]
    manager.cancel(target)
    assert [worker.task.is_cancelled for worker in workers] == expected


def test_cancel_document_tasks_keeps_batch_export_and_open(manager, start_worker):
    workers = {key: start_worker(key) for key in TaskKey}
    manager.cancel_document_tasks()
    expected = {TaskKey.BATCH, TaskKey.EXPORT, TaskKey.OPEN}
    assert {task.task_id.key for task in manager.running_tasks} == expected
    assert {key for key, worker in workers.items() if not worker.task.is_cancelled} == expected


def test_hold_results_postpones_only_its_key(manager, start_worker):
    deliveries = []
    with manager.hold_results(TaskKey.OPEN):
        worker = start_worker(TaskKey.OPEN, "open", deliveries.append, on_update=deliveries.append)
        worker.task.send_update("update")
        complete_worker(worker)
        complete_worker(start_worker(TaskKey.SAVE, "save", deliveries.append))
        assert manager.is_running(TaskKey.OPEN)
    assert deliveries == ["save"]
    deliver_posted_results()
    assert deliveries == ["save", "update", "open"]


def test_nested_hold_results_ends_with_outermost(manager, start_worker):
    results = []
    with manager.hold_results(TaskKey.OPEN):
        with manager.hold_results(TaskKey.OPEN):
            complete_worker(start_worker(TaskKey.OPEN, "result", results.append))
        deliver_posted_results()
        assert results == []
    deliver_posted_results()
    assert results == ["result"]


def test_hold_results_ends_after_exception(manager, start_worker):
    results = []
    with pytest.raises(CochannelError), manager.hold_results(TaskKey.OPEN):
        complete_worker(start_worker(TaskKey.OPEN, "result", results.append))
        raise CochannelError("failure")
    deliver_posted_results()
    assert results == ["result"]


def test_held_result_of_replaced_task_is_discarded(manager, start_worker):
    results = []
    with manager.hold_results(TaskKey.OPEN):
        complete_worker(start_worker(TaskKey.OPEN, "first", results.append))
        complete_worker(start_worker(TaskKey.OPEN, "second", results.append))
    deliver_posted_results()
    assert results == ["second"]


def test_wait_for_result_ignores_other_keys(manager, start_worker):
    start_worker(TaskKey.SAVE)
    manager.wait_for_result(TaskKey.EDIT)
    assert manager.is_running(TaskKey.SAVE)


@pytest.mark.parametrize("outcome", ["result", CochannelError("failure")], ids=["result", "error"])
def test_wait_for_result_delivers_exactly_once(manager, start_worker, events, outcome):
    worker = start_worker(TaskKey.EDIT, outcome, events.append)
    worker.release()
    manager.wait_for_result(TaskKey.EDIT)
    delivered = "result" if outcome == "result" else ("failed", "failure", EDIT_ID)
    expected = [("started", EDIT_ID), delivered, ("finished", EDIT_ID)]
    assert events == expected
    complete_worker(worker)
    assert events == expected


def test_wait_for_result_delivers_nothing_else(manager, start_worker):
    start_worker(TaskKey.OPEN).finish()
    start_worker(TaskKey.EDIT).release()
    manager.wait_for_result(TaskKey.EDIT)
    assert manager.is_running(TaskKey.OPEN)


def test_pause_workers_blocks_check_cancelled_until_outermost_exit(idle_event):
    thread = threading.Thread(target=create_task().check_cancelled)
    with pause_workers():
        with pause_workers():
            thread.start()
            assert idle_event.blocked_event.wait(TIMEOUT_SECONDS)
        assert not idle_event.is_set()
        assert thread.is_alive()
    assert idle_event.is_set()
    join_thread(thread)


def test_pause_workers_does_not_block_raise_if_cancelled(idle_event):
    task = create_task()
    with pause_workers():
        task.raise_if_cancelled()
        task.cancel()
        with pytest.raises(TaskCancelled):
            task.raise_if_cancelled()
    assert not idle_event.blocked_event.is_set()


def test_pause_workers_ends_after_exception(idle_event):
    with pytest.raises(CochannelError), pause_workers():
        raise CochannelError("failure")
    assert idle_event.is_set()


def test_pause_workers_does_not_deadlock_on_lock_held_by_worker(manager):
    worker, lock = GatedWorker(), threading.Lock()

    def check_while_locked(task):
        with lock:
            worker(task)
            task.check_cancelled()

    manager.start(TaskKey.AUTOSAVE, check_while_locked)
    worker.wait_until_started()
    with pause_workers():
        worker.release()
        assert lock.acquire(timeout=TIMEOUT_SECONDS)


def test_shut_down_cancels_all_tasks_and_joins_threads(manager, start_worker):
    results = []
    keys = TaskKey.EDIT, TaskKey.EDIT, TaskKey.EXPORT  # the first task is replaced
    workers = [start_worker(key, "result", results.append) for key in keys]
    for worker in workers:
        manager.finished.connect(lambda _, worker=worker: worker.release())
    manager.shut_down(TIMEOUT_SECONDS)
    assert [worker.thread.is_alive() for worker in workers] == [False] * 3
    deliver_posted_results()
    assert results == []
    assert not manager.running_tasks


def test_shut_down_returns_while_worker_is_blocked(manager, start_worker):
    worker = start_worker(TaskKey.SAVE)
    manager.shut_down(0)
    assert worker.task.is_cancelled
    assert worker.thread.is_alive()


def test_shut_down_cancels_task_started_by_finished_slot(manager, start_worker):
    workers = [start_worker(TaskKey.REGROUP)]

    def start_table_task(task_id):
        if task_id.key == TaskKey.REGROUP:
            workers.append(start_worker(TaskKey.TABLE))

    manager.finished.connect(start_table_task)
    manager.shut_down(0)
    assert [worker.task.is_cancelled for worker in workers] == [True, True]


def test_delivered_result_is_freed_without_garbage_collection(qtbot, manager):
    references = []
    gc.disable()
    try:
        manager.start(TaskKey.EDIT, lambda task: set(), lambda s: references.append(weakref.ref(s)))
        qtbot.waitUntil(
            lambda: bool(references) and references[0]() is None, timeout=1000 * TIMEOUT_SECONDS
        )
    finally:
        gc.enable()
