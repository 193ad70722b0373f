"""Limits numerical libraries to one thread. Files and sections run in parallel instead."""

import os


def limit_library_threads() -> None:
    """Set the OpenMP and BLAS thread counts to 1. Call this before NumPy is imported."""
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
