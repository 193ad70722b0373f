"""Runs a job on many tasks, serially, in a process pool or on Dask, and isolates failures."""

import hashlib
import json
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from typing import Any

from cochannel_gui import __version__
from cochannel_gui.errors import CochannelError, format_error
from cochannel_gui.io.file_identity import compute_file_hash
from cochannel_gui.utils.inference import MODEL_DIRECTORY

Row = dict[str, Any]  # one task's values by column name
Job = Callable[[Any], Row]
_CONNECT_TIMEOUT_SECONDS = 10
_KILLED_WORKER_MESSAGE = (
    "The worker process was killed twice while on this file, perhaps for lack of memory."
)


@dataclass(frozen=True)
class WorkerOptions:
    """Where and with how many workers a job runs."""

    job_count: int = -1  # -1 uses all cores
    scheduler_address: str | None = None  # of a Dask cluster, which overrides `job_count`


@cache
def _compute_release_key() -> list[str]:
    """Return the package version and the hash of each bundled model."""
    return [__version__, *map(compute_file_hash, sorted(MODEL_DIRECTORY.glob("*.onnx")))]


def compute_cache_key(*key_parts: Any) -> str:
    """Return a hash of the JSON-serializable `key_parts`, the package version and the models."""
    return hashlib.sha256(json.dumps([_compute_release_key(), key_parts]).encode()).hexdigest()[:32]


def _run_task(job: Job, task: Any) -> Row:
    try:
        return job(task)
    except Exception as error:  # one failed task must not stop the batch
        return {"error": format_error(error)}


def run_jobs(job: Job, tasks: Sequence[Any], worker_options: WorkerOptions) -> Iterator[Row]:
    """Iterate over `job(task)` in the order of `tasks`. A failed task's row has only `error`."""
    if worker_options.scheduler_address:
        return _run_on_cluster(job, tasks, worker_options.scheduler_address)
    if worker_options.job_count == 1 or len(tasks) == 1:
        return (_run_task(job, task) for task in tasks)
    return _run_in_processes(job, tasks, worker_options.job_count)


def _run_in_processes(job: Job, tasks: Sequence[Any], job_count: int) -> Iterator[Row]:
    from joblib import Parallel, delayed, effective_n_jobs, parallel_config

    worker_count = min(effective_n_jobs(job_count), len(tasks))
    backend_options: dict[str, Any] = {"backend": "loky", "inner_max_num_threads": 1}
    if hasattr(sys, "frozen"):  # a frozen bundle has no interpreter to start workers with
        backend_options = {"backend": "threading"}
    completed_count, is_isolating = 0, False
    while completed_count < len(tasks):
        pending_tasks = tasks[completed_count : completed_count + 1 if is_isolating else None]
        try:
            with parallel_config(**backend_options):
                parallel = Parallel(worker_count, batch_size=1, return_as="generator")
                rows = parallel(delayed(_run_task)(job, task) for task in pending_tasks)
            for row in rows:
                completed_count += 1
                yield row
            is_isolating = False
        except BrokenExecutor:
            # Any running task may have killed the pool, so the next one runs alone.
            if is_isolating:
                completed_count += 1
                yield {"error": _KILLED_WORKER_MESSAGE}
            is_isolating = not is_isolating


def _get_job(job: Job) -> Job:
    """The identity function, submitted to store `job` on the cluster."""
    return job


def _run_on_cluster(job: Job, tasks: Sequence[Any], address: str) -> Iterator[Row]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise CochannelError("--scheduler requires Dask. Install the `cluster` extra.") from None
    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client(address, timeout=_CONNECT_TIMEOUT_SECONDS))  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise CochannelError(f"Cannot connect to --scheduler {address}: {error}") from None

        def fetch_row(future: Any) -> Row | None:
            """Return the row of `future`, or None if its worker was killed."""
            try:
                return future.result()
            except KilledWorker:
                return None
            except Exception as error:  # a disconnected scheduler, or a worker without this package
                raise CochannelError(f"The Dask cluster at {address} failed: {error}") from None
            finally:
                future.release()  # otherwise Dask runs the task again when its worker dies

        # Unlike scattered data, a task's result is computed again when its worker dies.
        job_future = client.submit(_get_job, job, pure=False)
        futures = [client.submit(_run_task, job_future, task, pure=False) for task in tasks]
        pending_rows = map(fetch_row, futures)
        fetched_rows: deque[Row | None] = deque()
        for task in tasks:
            row = fetched_rows.popleft() if fetched_rows else next(pending_rows)
            if row is None:
                # Dask fails every task that was assigned to a dead worker, so a retry runs alone.
                fetched_rows.extend(pending_rows)
                row = fetch_row(client.submit(_run_task, job, task, pure=False))
            yield {"error": _KILLED_WORKER_MESSAGE} if row is None else row
