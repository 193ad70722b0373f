"""Array type aliases, and general operations on arrays and index ranges."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def slice_with_padding(values: NDArray[Any], start: int, stop: int) -> NDArray[Any]:
    """Return a copy of `values[start:stop]`, with zeros at indices outside the array."""
    result = np.zeros((stop - start, *values.shape[1:]), values.dtype)
    valid_start, valid_stop = max(start, 0), min(stop, len(values))
    if valid_start < valid_stop:
        result[valid_start - start : valid_stop - start] = values[valid_start:valid_stop]
    return result


def find_run_edges(flags: NDArray[Any]) -> Ints:
    """Return (runs, 2): the start and stop of each run of nonzero values in the 1-D `flags`."""
    return np.flatnonzero(np.diff(flags.astype(bool), prepend=False, append=False)).reshape(-1, 2)


def find_true_runs(flags: NDArray[Any]) -> list[tuple[int, int]]:
    """Return `find_run_edges` as pairs of built-in integers."""
    return [(start, stop) for start, stop in find_run_edges(flags).tolist()]


def split_range(start: int, stop: int, max_length: int) -> list[tuple[int, int]]:
    """Split `start` to `stop` into consecutive (start, stop) pairs of at most `max_length`."""
    return [(index, min(index + max_length, stop)) for index in range(start, stop, max_length)]


def compute_signed_gaps(starts: NDArray[Any], stops: NDArray[Any]) -> NDArray[Any]:
    """Return (ranges, ranges): the gap between each two ranges, or their overlap as a negative."""
    return np.asarray(np.maximum(starts[:, None], starts) - np.minimum(stops[:, None], stops))


def normalize_rows(vectors: Floats) -> Floats:
    """Scale each vector along the last axis to unit length. A zero vector stays zero."""
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))


def sum_by_id(ids: Ints, values: Floats, id_count: int) -> Floats:
    """Return (id_count,): the sum of `values` where `ids` is 1, 2 and so on. ID 0 is ignored."""
    return np.bincount(ids.ravel(), values.ravel(), id_count + 1)[1:].astype(float)


def freeze_arrays(*arrays: NDArray[Any] | None) -> None:
    """Make `arrays` read-only in place. Immutable objects call this on the arrays that they own."""
    for array in arrays:
        if array is not None:
            array.flags.writeable = False


def cached_array[Owner, Array: NDArray[Any]](
    compute: Callable[[Owner], Array],
) -> cached_property[Array]:
    """Decorate `compute` as a `cached_property` whose array is read-only."""

    @wraps(compute)
    def compute_and_freeze(owner: Owner) -> Array:
        freeze_arrays(array := compute(owner))
        return array

    return cached_property(compute_and_freeze)
