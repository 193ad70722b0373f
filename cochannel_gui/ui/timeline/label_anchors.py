"""Finds the units of a stream on which its number may be centered."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from cochannel_gui.auditory.filterbank import find_nearest_channels
from cochannel_gui.core.section import Section
from cochannel_gui.ui.timeline.color_table import LEVEL_COUNT
from cochannel_gui.utils.arrays import Ints

_CELL_FRAMES, _CELL_CHANNELS = 8, 8  # a stream has at most one anchor in each such cell
# A unit is far from an edge if those at these offsets (frames, channels) are in the same stream.
_NEIGHBOR_OFFSETS = ((1, 0), (2, 0), (4, 0), (7, 0), (0, 2), (0, 4), (0, 7), (0, 12))


class Anchors(NamedTuple):
    """Arrays (anchors,), sorted by stream and then from the best anchor to the worst."""

    stream_indices: Ints
    frames: Ints  # within the section
    channels: Ints


_anchors: WeakKeyDictionary[Section, Anchors] = WeakKeyDictionary()


def _score_units(section: Section) -> Ints:
    """Return (frames, channels). The distance from an edge counts first, and then the level."""
    units = section.stream_units
    counts = np.zeros(units.shape, np.uint8)
    for frame_offset, channel_offset in _NEIGHBOR_OFFSETS:
        lower = np.s_[: -frame_offset or None, : -channel_offset or None]
        upper = np.s_[frame_offset:, channel_offset:]
        is_same = units[lower] == units[upper]
        counts[lower] += is_same
        counts[upper] += is_same
    return np.asarray(counts * np.int64(LEVEL_COUNT) + section.levels)


def _find_anchors(section: Section) -> Anchors:
    units, scores = section.stream_units, _score_units(section)
    frames, channels = np.ogrid[: units.shape[0], : units.shape[1]]
    cells = frames // _CELL_FRAMES * (units.shape[1] // _CELL_CHANNELS) + channels // _CELL_CHANNELS
    # The remainder of each key is its unit's flat index.
    keys = scores * units.size + np.arange(units.size).reshape(units.shape)
    best_keys = np.full((len(section.streams) + 1, cells.max() + 1), -1)
    np.maximum.at(
        best_keys.reshape(-1), (units * np.int64(cells.max() + 1) + cells).ravel(), keys.ravel()
    )
    stream_indices, cell_indices = np.nonzero(best_keys[1:] >= 0)
    keys = best_keys[1:][stream_indices, cell_indices]
    rows = np.column_stack([stream_indices, *np.unravel_index(keys % units.size, units.shape)])
    # The middle of the pitch contour comes last, and serves a stream that has no units.
    contour_rows = [
        (index, (s.start + s.stop) // 2, find_nearest_channels(s.pitch[len(s.pitch) // 2]))
        for index, s in enumerate(section.streams)
    ]
    rows = np.concatenate([rows[np.argsort(-keys)], np.array(contour_rows, int).reshape(-1, 3)])
    return Anchors(*rows[np.argsort(rows[:, 0], kind="stable")].T.astype(np.int16))


def get_label_anchors(section: Section) -> Anchors:
    """Return at least one anchor for each stream. They do not depend on the grouping."""
    if section not in _anchors:
        _anchors[section] = _find_anchors(section)
    return _anchors[section]
