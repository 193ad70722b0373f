"""The selected streams and segments, the cursor and the selected time."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.separation import Separation
from cochannel_gui.edits.items import Item
from cochannel_gui.ui.models.document import Document

type TimeRange = tuple[float, float]  # start and end in seconds
_MIN_TIME_RANGE_SECONDS = 0.005


class Selection(QObject):
    """Always refers to the displayed result, so create it before other listeners of `document`."""

    items_changed = Signal()  # not emitted when the same items are only renumbered
    cursor_moved = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.items: tuple[Item, ...] = ()
        self.cursor_seconds = 0.0
        self.time_range: TimeRange | None = None
        document.opened.connect(self._reset)
        document.items_renumbered.connect(self._renumber_items)

    @property
    def cursor_frame(self) -> int:
        """The frame nearest to the cursor."""
        return round(self.cursor_seconds * FRAME_RATE)

    @property
    def time_range_or_cursor(self) -> TimeRange:
        """The selected time, or else an empty range at the cursor."""
        return self.time_range or (self.cursor_seconds, self.cursor_seconds)

    @property
    def section_index(self) -> int:
        """The section of the last selected item, or else the one under the cursor."""
        if self.items:
            return self.items[-1].section_index
        return self._document.result.get_section_index(self.cursor_frame)

    def _reset(self) -> None:
        self.items, self.cursor_seconds, self.time_range = (), 0.0, None

    def _renumber_items(self, old_result: Separation) -> None:
        new_result = self._document.displayed_result
        matches = (item.find_matching_item(old_result, new_result) for item in self.items)
        self.items = tuple(dict.fromkeys(filter(None, matches)))

    def get_item_time_range(self, margin_seconds: float) -> TimeRange:
        """Return the time that the selected items cover, with a margin on each side."""
        result = self._document.displayed_result
        frames = [frame for item in self.items for frame in item.get_frame_range(result)]
        return min(frames) / FRAME_RATE - margin_seconds, max(frames) / FRAME_RATE + margin_seconds

    def select_items(self, items: Iterable[Item]) -> None:
        """Replace the selected items."""
        self.items = tuple(items)
        self.items_changed.emit()

    def set_cursor(self, seconds: float) -> None:
        """Move the cursor, and clear the selected time."""
        self.select_time(seconds, seconds)

    def select_time(self, first_seconds: float, second_seconds: float) -> None:
        """Select the time between two points in either order, and put the cursor at its start."""
        duration = self._document.result.recording.duration_seconds
        start, end = sorted(
            float(min(max(seconds, 0.0), duration)) for seconds in (first_seconds, second_seconds)
        )
        self.cursor_seconds = start
        self.time_range = (start, end) if end - start > _MIN_TIME_RANGE_SECONDS else None
        self.cursor_moved.emit()
