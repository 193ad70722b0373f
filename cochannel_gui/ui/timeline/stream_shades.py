"""Gives neighboring streams different shades."""

from weakref import WeakKeyDictionary

import numpy as np

from cochannel_gui.core.section import Section
from cochannel_gui.palette import UNGROUPED_SHADES
from cochannel_gui.tandem.streams import Stream
from cochannel_gui.utils.arrays import Ints

SHADE_COUNT = len(UNGROUPED_SHADES)
_NEIGHBOR_COUNT = 8  # the earlier streams that a stream is compared with
_HALF_WEIGHT_GAP_FRAMES = 5
_MAX_SAME_TALKER_OVERLAP_FRAMES = 5
_shades: WeakKeyDictionary[Section, dict[bool, Ints]] = WeakKeyDictionary()


def _weigh_neighbor(earlier: Stream, later: Stream, is_grouped: bool) -> float:
    """Overlapping streams nearly always differ in hue once grouped, and otherwise only in shade."""
    gap = later.start - earlier.stop
    if gap < -_MAX_SAME_TALKER_OVERLAP_FRAMES:
        return 0.3 if is_grouped else 3
    return 1 / (1 + max(gap, 0) / _HALF_WEIGHT_GAP_FRAMES)


def get_stream_shades(section: Section, is_grouped: bool = True) -> Ints:
    """Return each stream's shade index. A regrouping changes no shade, only the moved hues."""
    if (shades := _shades.setdefault(section, {}).get(is_grouped)) is None:
        shades = np.zeros(len(section.streams), int)
        for index, stream in enumerate(section.streams):
            weights = [0.0] * SHADE_COUNT
            for other in range(max(index - _NEIGHBOR_COUNT, 0), index):
                weights[shades[other]] += _weigh_neighbor(
                    section.streams[other], stream, is_grouped
                )
            shades[index] = weights.index(min(weights))
        _shades[section][is_grouped] = shades
    return shades
