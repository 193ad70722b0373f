"""A reference to a stream or an unvoiced segment of a separation."""

from typing import NamedTuple

import numpy as np

from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Separation
from cochannel_gui.pipeline.masks import compute_segment_talkers
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.utils.arrays import Bools, Ints


class Item(NamedTuple):
    """A stream or a segment, by index. After an edit, use `find_matching_item` to update it."""

    section_index: int
    index: int  # type: ignore[assignment]
    is_segment: bool = False

    def get_name(self, separation: Separation) -> str:
        """Return the display name, such as "S3", or "U2.5" for segment 5 of section 2."""
        prefix = f"{self.section_index + 1}." if len(separation.sections) > 1 else ""
        return f"{'U' if self.is_segment else 'S'}{prefix}{self.index + 1}"

    def find_matching_item(self, old: Separation, new: Separation) -> Item | None:
        """Return the item of `new` that corresponds to this item of `old`, or None.

        That is the stream with the same `stream_id`, or else the item with most of its units.
        """
        old_section, new_section = (
            old.sections[self.section_index],
            new.sections[self.section_index],
        )
        new_units = self._get_unit_numbers(new_section)
        if new_units is self._get_unit_numbers(old_section):
            return self
        if not self.is_segment:
            stream_id = old_section.streams[self.index].stream_id
            for index, stream in enumerate(new_section.streams):
                if stream.stream_id == stream_id:
                    return self._replace(index=index)
        unit_counts = np.bincount(new_units[self.find_units(old_section)], minlength=2)[1:]
        return self._replace(index=int(unit_counts.argmax())) if unit_counts.any() else None

    def get_frame_range(self, separation: Separation) -> tuple[int, int]:
        """Return the start and stop as frames of the recording."""
        section = separation.sections[self.section_index]
        frames = self.get_local_frames(section)
        return section.start + frames.start, section.start + frames.stop

    def get_local_frames(self, section: Section) -> slice:
        """Return this item's frames within `section`, which is its own."""
        if self.is_segment:
            return slice(*section.segment_ranges[:, self.index].tolist())
        return section.streams[self.index].frame_slice

    def get_talker(self, separation: Separation) -> int:
        """Return the talker index, which for a segment may be UNASSIGNED."""
        if self.is_segment:
            return int(compute_segment_talkers(separation, self.section_index)[self.index])
        return int(separation.groupings[self.section_index].talker_indices[self.index])

    def get_lock_state(self, separation: Separation) -> LockState:
        """Return the lock state. A segment is locked if it has an override."""
        section = separation.sections[self.section_index]
        if self.is_segment:
            return LockState(section.segment_overrides.get(self.index, LockState.UNLOCKED))
        return section.streams[self.index].lock_state

    def get_unit_mask(self, separation: Separation) -> Bools:
        """Return (frames, channels): the units of its section that belong to this item."""
        return self.find_units(separation.sections[self.section_index])

    def find_units(self, section: Section) -> Bools:
        """Return (frames, channels): this item's units within `section`, which is its own."""
        return np.asarray(self._get_unit_numbers(section) == self.index + 1)

    def _get_unit_numbers(self, section: Section) -> Ints:
        return section.segment_units if self.is_segment else section.stream_units
