"""Finds the range of pitch that the voices of a recording use."""

from weakref import WeakKeyDictionary

import numpy as np

from cochannel_gui.core.section import Section
from cochannel_gui.tandem.slots import Slots
from cochannel_gui.tandem.streams import Stream
from cochannel_gui.ui.timeline.axis import FULL_RANGE, PITCH_SCALE, HertzRange
from cochannel_gui.utils.arrays import Ints

_BIN_EDGES = np.linspace(PITCH_SCALE.min_position, PITCH_SCALE.max_position, 41)  # semitones
_OUTLIER_FRACTION = 0.003  # of all frames, at each end
_MARGIN_OCTAVES = 0.08
_MIN_SPAN_OCTAVES = 0.6
# A swap or paint replaces every section, but not its slots or its streams.
_histograms: WeakKeyDictionary[Slots, tuple[tuple[Stream, ...], Ints]] = WeakKeyDictionary()


def _get_histogram(section: Section) -> Ints:
    entry = _histograms.get(section.slots)
    if entry is None or entry[0] is not section.streams:
        pitch = np.concatenate([[], *(s.pitch for s in section.streams if s.is_active)])
        bin_indices = _BIN_EDGES[1:-1].searchsorted(np.log2(pitch), "right")
        histogram = np.bincount(bin_indices, minlength=len(_BIN_EDGES) - 1)
        entry = _histograms[section.slots] = section.streams, histogram
    return entry[1]


def fit_pitch_range(sections: tuple[Section, ...]) -> HertzRange:
    """Return a range that holds all but the outliers of the active streams' pitch."""
    counts = np.sum([_get_histogram(section) for section in sections], axis=0).cumsum()
    if not counts[-1]:
        return FULL_RANGE
    fractions = np.array([_OUTLIER_FRACTION, 1 - _OUTLIER_FRACTION])
    low, high = _BIN_EDGES[np.searchsorted(counts, fractions * counts[-1]) + np.arange(2)]
    margin = max(_MARGIN_OCTAVES, (_MIN_SPAN_OCTAVES - (high - low)) / 2)
    return float(2 ** (low - margin)), float(2 ** (high + margin))
