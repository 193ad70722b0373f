"""A section that completes its analysis when one of the missing arrays is first read."""

import copy
import zlib
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, override

import numpy as np

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT
from cochannel_gui.core.recording import Recording
from cochannel_gui.core.section import Section, create_blank_section
from cochannel_gui.pipeline.analysis import (
    AnalysisLevel,
    assign_segment_units,
    assign_stream_units,
    compute_section_levels,
)
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.tandem.slots import Slots
from cochannel_gui.tandem.streams import Stream
from cochannel_gui.utils.arrays import Ints, cached_array

_LEVEL_BY_FIELD = {
    "stream_units": AnalysisLevel.UNITS,
    "levels": AnalysisLevel.ENERGY,
    "segment_units": AnalysisLevel.SEGMENTS,
}


def _compress_units(units: Ints) -> bytes:
    return zlib.compress(units.tobytes(), 1)


@lru_cache(maxsize=8)
def _decompress_units(data: bytes) -> Ints:
    return np.frombuffer(zlib.decompress(data), np.int16).reshape(-1, CHANNEL_COUNT)


@dataclass(frozen=True, eq=False)
class _DeferredArrays:
    """Computes the fields in _LEVEL_BY_FIELD, none of which needs a network.

    The unit maps are cached compressed: they would take 180 MB for an hour.
    """

    recording: Recording
    start: int
    slots: Slots
    streams: tuple[Stream, ...]
    precomputed_levels: Ints | None

    @cached_array
    def levels(self) -> Ints:
        """`Section.levels`."""
        if self.precomputed_levels is not None:
            return self.precomputed_levels
        stop = self.start + self.slots.frame_count
        return compute_section_levels(self.recording, self.start, stop)

    @cached_property
    def _compressed_stream_units(self) -> bytes:
        blank_levels = np.broadcast_to(np.uint8(0), (self.slots.frame_count, CHANNEL_COUNT))
        section = create_blank_section(self.start, blank_levels)
        section = replace(section, slots=self.slots, streams=self.streams)
        return _compress_units(assign_stream_units(section).stream_units)

    @property
    def stream_units(self) -> Ints:
        """`Section.stream_units`."""
        return _decompress_units(self._compressed_stream_units)

    @cached_property
    def _compressed_segment_units(self) -> bytes:
        section = create_blank_section(self.start, self.levels)
        section = replace(section, stream_units=self.stream_units)
        return _compress_units(assign_segment_units(section).segment_units)

    @property
    def segment_units(self) -> Ints:
        """`Section.segment_units`."""
        return _decompress_units(self._compressed_segment_units)


class LazySection(Section):
    """Equals the fully analyzed section, and can be pickled. `create_lazy_section` creates it."""

    _deferred_arrays: _DeferredArrays

    if not TYPE_CHECKING:  # a type checker would otherwise accept any attribute

        def __getattr__(self, name: str) -> Any:
            if name in _LEVEL_BY_FIELD:
                return getattr(self._deferred_arrays, name)
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __getstate__(self) -> dict[str, Any]:
        """Omit the cached properties, and replace the mapping proxy, which cannot be pickled."""
        names = {"_deferred_arrays", *(field.name for field in fields(Section))}
        state = {name: value for name, value in vars(self).items() if name in names}
        return state | {"segment_overrides": dict(self.segment_overrides)}

    @property
    @override
    def frame_count(self) -> int:
        return self.slots.frame_count


def create_lazy_section(recording: Recording, section: Section, level: AnalysisLevel) -> Section:
    """Wrap `section`, which is analyzed up to `level`. Below SEGMENTS it must be unedited."""
    values = {
        field.name: getattr(section, field.name)
        for field in fields(Section)
        if _LEVEL_BY_FIELD.get(field.name, level) <= level
    }
    arrays = _DeferredArrays(
        recording, section.start, section.slots, section.streams, values.get("levels")
    )
    lazy_section = object.__new__(LazySection)
    vars(lazy_section).update(values, _deferred_arrays=arrays)
    return lazy_section


def lock_active_streams(lazy_section: Section, talker_indices: Ints) -> Section:
    """Return a copy whose active streams are locked, and which shares the deferred arrays."""
    locked_section = copy.copy(lazy_section)
    vars(locked_section)["streams"] = tuple(
        replace(stream, lock_state=LockState(talker_index)) if stream.is_active else stream
        for stream, talker_index in zip(lazy_section.streams, talker_indices.tolist(), strict=True)
    )
    return locked_section
