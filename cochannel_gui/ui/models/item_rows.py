"""Builds the rows of the item table. It runs in a worker thread, and uses no Qt."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from cochannel_gui.core.section_state import get_section_state
from cochannel_gui.core.separation import Separation
from cochannel_gui.edits.item_statistics import (
    ROW_DTYPE,
    build_segment_rows,
    build_stream_rows,
    find_changed_streams,
)
from cochannel_gui.utils.cancellation import CancelCheck, never_cancel

# By section index: a cache key and the rows. Entries are replaced whole, so threads may share it.
type RowCache = dict[int, tuple[Hashable, np.ndarray]]


class RowRequest(NamedTuple):
    """Everything that the rows depend on."""

    separation: Separation
    compared_result: Separation | None
    includes_segments: bool
    sort_field: str
    is_descending: bool


def build_rows(
    request: RowRequest, cache: RowCache, check_cancelled: CancelCheck = never_cancel
) -> np.ndarray:
    """Return the sorted rows, of ROW_DTYPE. Only sections that are not in `cache` are computed."""
    separation, parts = request.separation, [np.zeros(0, ROW_DTYPE)]
    options = separation.settings, separation.is_complete, request.includes_segments
    for index in range(len(separation.sections)):
        check_cancelled()
        key = get_section_state(separation, index), options
        entry = cache.get(index)
        if entry is None or entry[0] != key:
            section_rows = [build_stream_rows(separation, index)]
            if request.includes_segments:
                section_rows.append(build_segment_rows(separation, index))
            entry = cache[index] = key, np.concatenate(section_rows)
        parts.append(entry[1])
    # Joining as bytes skips NumPy's slow comparison of each part's fields.
    rows = np.frombuffer(bytearray(b"".join(part.data for part in parts)), ROW_DTYPE)
    if request.compared_result:
        for index, offset in enumerate(np.cumsum([len(part) for part in parts[:-1]], dtype=int)):
            stream_indices = find_changed_streams(separation, request.compared_result, index)
            rows["is_changed"][offset + stream_indices] = True
    values = rows[request.sort_field].astype(float)
    return rows[np.argsort(-values if request.is_descending else values, kind="stable")]
