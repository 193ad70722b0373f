"""Runs this checkout's programs in subprocesses, and measures their time and memory."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from cochannel_gui.errors import CochannelError

SEPARATE_ARGUMENTS = ("-m", "cochannel_gui.cli", "separate")
_REPOSITORY_ROOT = Path(__file__).resolve().parent.parent
# On Linux, a child's ru_maxrss is at least its parent's peak, so the parent has to be small.
_LAUNCHER_PROGRAM = """
import json, resource, subprocess, sys, time
start_time = time.perf_counter()
process = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, encoding="utf-8")
wall_seconds = time.perf_counter() - start_time
if process.returncode:
    sys.exit(f"The process exited with status {process.returncode}.")
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([wall_seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, process.stdout]))
"""
_MAXRSS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


class ProcessUsage(NamedTuple):
    """The resources that a process used, and its standard output."""

    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: str


def get_peak_megabytes() -> float:
    """Return the peak resident memory of this process."""
    import resource  # not available on Windows

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _MAXRSS_PER_MEGABYTE


def run_python(*arguments: str | Path) -> str:
    """Run Python in the repository root, and return its standard output. Paths must be absolute."""
    process = subprocess.run(
        [sys.executable, *arguments],
        cwd=_REPOSITORY_ROOT,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if process.returncode:
        raise CochannelError(f"A subprocess failed:\n{process.stderr.strip()}")
    return process.stdout


def measure_python(*arguments: str | Path) -> ProcessUsage:
    """Run Python like `run_python`, and return its usage. Requires Linux or macOS."""
    report = run_python("-c", _LAUNCHER_PROGRAM, sys.executable, "-X", "utf8", *arguments)
    wall_seconds, cpu_seconds, maxrss, output = json.loads(report)
    return ProcessUsage(wall_seconds, cpu_seconds, maxrss / _MAXRSS_PER_MEGABYTE, output)
