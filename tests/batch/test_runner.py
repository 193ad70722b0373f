import os
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
import soundfile

from cochannel_gui.batch.runner import WorkerOptions, run_jobs
from cochannel_gui.evaluation.metrics import compute_snr
from tests.batch.helpers import run_cli


@pytest.fixture
def create_local_cluster(monkeypatch):
    """A factory of single-worker Dask clusters on the loopback interface."""
    from distributed import LocalCluster

    # Dask never shuts down its global executor, so its thread would outlive the test.
    with ThreadPoolExecutor(1) as executor:
        monkeypatch.setattr("distributed.utils._offload_executor", executor)
        yield partial(LocalCluster, n_workers=1, host="127.0.0.1", dashboard_address=None)


def create_crashing_job(marker_path):
    """Task 1 kills its worker once, and task 8 every time.

    Both are slow, so task 8 also kills the retry of task 1 unless that retry runs alone.
    """

    def run_task(number):
        if number == 1 and marker_path.exists():
            time.sleep(1)
        elif number == 1:
            marker_path.touch()
            os._exit(9)
        elif number == 8:
            while not marker_path.exists():  # task 1 crashes first
                time.sleep(0.01)
            time.sleep(0.5)
            os._exit(9)
        return {"number": number}

    return run_task


def assert_only_task_8_failed(rows):
    assert [row.get("number") for row in rows] == [*range(8), None, 9]
    assert "killed" in rows[8]["error"]


def test_run_jobs_on_dask_matches_serial_run(dataset_directory, tmp_path, create_local_cluster):
    command = ("separate", dataset_directory, "--out")
    with create_local_cluster(threads_per_worker=2) as cluster:
        assert run_cli(*command, tmp_path / "dask", "--scheduler", cluster.scheduler_address) == 0
    run_cli(*command, tmp_path / "serial", "--jobs", 1)
    actual, _ = soundfile.read(tmp_path / "dask" / "easy" / "talker1.wav")
    expected, _ = soundfile.read(tmp_path / "serial" / "easy" / "talker1.wav")
    assert compute_snr(expected, actual) > 50


def test_run_jobs_fails_only_task_that_kills_joblib_worker(tmp_path):
    job = create_crashing_job(tmp_path / "marker")
    assert_only_task_8_failed(list(run_jobs(job, range(10), WorkerOptions(job_count=2))))


def test_run_jobs_fails_only_task_that_kills_dask_worker(tmp_path, create_local_cluster):
    job = create_crashing_job(tmp_path / "marker")
    with create_local_cluster(
        threads_per_worker=2, scheduler_kwargs={"allowed_failures": 0}, silence_logs=60
    ) as cluster:
        worker_options = WorkerOptions(scheduler_address=cluster.scheduler_address)
        rows = list(run_jobs(job, range(10), worker_options))
    assert_only_task_8_failed(rows)
