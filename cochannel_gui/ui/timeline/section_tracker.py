"""Tells a cache which sections it must render again."""

from collections.abc import Hashable, Iterator

from cochannel_gui.core.section_state import get_section_state
from cochannel_gui.core.separation import Separation


class SectionTracker:
    """Holds the state and the options with which each section was last rendered."""

    def __init__(self) -> None:
        self._keys: dict[int, Hashable] = {}
        self._request: Hashable = None
        self._current_indices: set[int] = set()  # for `_request`; an hour has 700 sections

    def iter_outdated(
        self, separation: Separation, options: Hashable, indices: range
    ) -> Iterator[int]:
        """Yield those of `indices` whose rendering does not match `separation` and `options`."""
        if self._request != (separation, options):
            self._request, self._current_indices = (separation, options), set()
        for index in sorted(set(indices) - self._current_indices):
            key = get_section_state(separation, index), options
            if separation.sections[index].is_placeholder or self._keys.get(index) == key:
                self._current_indices.add(index)
            else:
                yield index

    def mark_rendered(self, separation: Separation, options: Hashable, index: int) -> None:
        """Record that section `index` was rendered from `separation` with `options`."""
        self._keys[index] = get_section_state(separation, index), options
        self._current_indices.discard(index)
