"""Moves the selection, the cursor and the view from the keyboard."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import islice

import numpy as np

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.edits.doubtful_ranges import find_unvisited_range
from cochannel_gui.edits.item_order import find_adjacent_item, iter_timed_items
from cochannel_gui.edits.item_statistics import row_to_item
from cochannel_gui.edits.items import Item
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.item_table_model import ItemTableModel
from cochannel_gui.ui.models.selection import TimeRange
from cochannel_gui.ui.models.turn_model import TurnModel
from cochannel_gui.ui.services.tasks import pause_workers
from cochannel_gui.ui.timeline.widget import Timeline
from cochannel_gui.ui.widgets.action_registry import Command
from cochannel_gui.ui.widgets.formatting import format_single_line

type _SectionModel = ItemTableModel | TurnModel
_MAX_FOREGROUND_SECTION_COUNT = 10  # that a command computes itself, on the GUI thread
_POSTPONED_MESSAGE = "Reading the whole recording first…"
_MAX_SELECTED_COUNT = 500
_ZOOM_MARGIN_SECONDS = 0.15
_CONTEXT_SECONDS = 0.7  # on each side of a doubtful stream or time, so that its neighbors show
_MAX_REVEALED_FRACTION = 0.9  # of the visible time; a longer turn shows its start


def _is_ready(model: _SectionModel) -> bool:
    return model.count_outdated_sections() <= _MAX_FOREGROUND_SECTION_COUNT


def _format_position(noun: str, index: int | None, count: int, direction: int) -> str:
    if index is None:
        return f"There is no {'later' if direction > 0 else 'earlier'} {noun}."
    return f"{noun.capitalize()} {index + 1} of {count}"


class NavigationController:
    """The commands of the Select menu. A `direction` is -1 for earlier and 1 for later."""

    def __init__(self, context: AppContext, timeline: Timeline) -> None:
        self._context, self._timeline = context, timeline
        self._document, self._selection = context.document, context.selection
        self._table_model, self._turn_model = context.table_model, context.turn_model
        self._visited_stream_ids: set[int] = set()
        context.document.opened.connect(self._visited_stream_ids.clear)
        self._visited_ranges: list[TimeRange] = []
        context.document.opened.connect(self._visited_ranges.clear)
        self._postponed: tuple[_SectionModel, Command] | None = None
        context.table_model.rows_replaced.connect(self._resume_command)
        context.turn_model.changed.connect(self._resume_command)
        for signal in (
            context.actions.command_started,
            context.document.opened,
            context.selection.cursor_moved,
            context.selection.items_changed,
        ):
            signal.connect(self._drop_command)

    def _postpone_command(self, model: _SectionModel, command: Command) -> bool:
        """Return whether `command` must wait for the worker of `model`, which then runs it."""
        if not self._document.is_analyzed or _is_ready(model):
            return False
        self._postponed = model, command
        self._context.status_message.emit(_POSTPONED_MESSAGE)
        return True

    def _resume_command(self) -> None:
        if self._postponed and _is_ready(self._postponed[0]):
            command = self._postponed[1]
            self._drop_command()
            command()

    def _drop_command(self) -> None:
        if self._postponed:
            self._postponed = None
            self._context.status_message.emit("")

    def reveal_selection(self) -> None:
        """Scroll to the last selected item."""
        if self._selection.items:
            start, stop = self._selection.items[-1].get_frame_range(self._document.displayed_result)
            self._timeline.reveal_range(start / FRAME_RATE, stop / FRAME_RATE)

    def _go_to_item(self, item: Item) -> None:
        start, _ = item.get_frame_range(self._document.displayed_result)
        self._selection.set_cursor(start / FRAME_RATE)
        self._selection.select_items([item])
        self.reveal_selection()

    @pause_workers()
    def select_adjacent_item(self, direction: int) -> None:
        """Select the next or previous item in time, from the selection or else the cursor."""
        result, selection = self._document.displayed_result, self._selection
        origin = selection.items[-1] if selection.items else selection.cursor_seconds
        if item := find_adjacent_item(result, origin, direction, self._context.view.shows_segments):
            self._go_to_item(item)

    @pause_workers()
    def select_next_uncertain_stream(self) -> None:
        """Zoom to the most uncertain stream that has not been visited. Edits change their order."""
        if self._postpone_command(self._table_model, self.select_next_uncertain_stream):
            return
        rows = self._table_model.get_current_rows()
        for row_index in np.argsort(-rows["uncertainty"])[: np.count_nonzero(rows["uncertainty"])]:
            if (stream_id := int(rows["stream_id"][row_index])) not in self._visited_stream_ids:
                self._visited_stream_ids.add(stream_id)
                self._go_to_item(row_to_item(rows[row_index]))
                self._timeline.show_range(*self._selection.get_item_time_range(_CONTEXT_SECONDS))
                return
        self._visited_stream_ids.clear()
        self._context.status_message.emit(
            "No unvisited doubtful stream is left. Press N to start again."
        )

    @pause_workers()
    def select_next_uncertain_range(self) -> None:
        """Select and zoom to the most uncertain time whose middle has not been visited."""
        # The table's worker computes each section's energies and features, which this reads too.
        if self._postpone_command(self._table_model, self.select_next_uncertain_range):
            return
        if time_range := find_unvisited_range(
            self._document.displayed_result, self._visited_ranges
        ):
            start, end = time_range
            self._visited_ranges.append(time_range)
            self._selection.select_items([])
            self._selection.select_time(start, end)
            self._timeline.show_range(start - _CONTEXT_SECONDS, end + _CONTEXT_SECONDS)
            self._context.status_message.emit(
                "Space plays this time. If only one talker speaks, press 5 or 6."
            )
            return
        self._visited_ranges.clear()
        self._context.status_message.emit(
            "No unvisited doubtful time is left. Press Shift+N to start again."
        )

    def _select_adjacent_range(self, ranges: Sequence[TimeRange], direction: int) -> int | None:
        """Select the neighbor of the selected time or the cursor among the sorted `ranges`.

        Return its index, or None if there is none.
        """
        selection, timeline = self._selection, self._timeline
        current = selection.time_range_or_cursor
        index = bisect_right(ranges, current) if direction > 0 else bisect_left(ranges, current) - 1
        if not 0 <= index < len(ranges):
            return None
        start, end = ranges[index]
        selection.select_time(start, end)
        max_end = start + _MAX_REVEALED_FRACTION * timeline.duration_seconds
        timeline.reveal_range(start, min(end, max_end))
        return index

    def select_adjacent_turn(self, direction: int) -> None:
        """Select the time of the next or previous turn of either talker."""
        if self._postpone_command(self._turn_model, lambda: self.select_adjacent_turn(direction)):
            return
        turns = self._turn_model.get_current_turns().sequence
        index = self._select_adjacent_range([(turn.start, turn.end) for turn in turns], direction)
        message = _format_position("turn", index, len(turns), direction)
        if index is not None:
            name = self._document.displayed_result.talker_names[turns[index].talker_index]
            message += f": {format_single_line(name)}"
        self._context.status_message.emit(message)

    def select_adjacent_overlap(self, direction: int) -> None:
        """Select the next or previous time that is in a turn of both talkers."""
        command = partial(self.select_adjacent_overlap, direction)
        if self._postpone_command(self._turn_model, command):
            return
        times = self._turn_model.get_current_turns().overlap_times.tolist()
        index = self._select_adjacent_range([(start, end) for start, end in times], direction)
        self._context.status_message.emit(_format_position("overlap", index, len(times), direction))

    @pause_workers()
    def select_items_in_range(self) -> None:
        """Select the items whose middle lies in the selected time, or else in the visible time."""
        result, timeline = self._document.displayed_result, self._timeline
        start, end = self._selection.time_range or (timeline.start_seconds, timeline.end_seconds)
        indices = result.get_section_indices(start * FRAME_RATE, end * FRAME_RATE)
        entries = iter_timed_items(result, indices, self._context.view.shows_segments)
        items = (entry.item for entry in entries if start <= (entry.start + entry.end) / 2 <= end)
        self._selection.select_items(islice(items, _MAX_SELECTED_COUNT))

    def move_cursor(self, seconds: float) -> None:
        """Move the cursor, and scroll to it."""
        self._selection.set_cursor(seconds)
        self._timeline.reveal_range(self._selection.cursor_seconds, self._selection.cursor_seconds)

    def _get_step_seconds(self) -> float:
        return max(1, round(self._timeline.duration_seconds / 3)) / FRAME_RATE

    def step_cursor(self, direction: int) -> None:
        """Move the cursor by a step that grows with the visible duration."""
        self.move_cursor(self._selection.cursor_seconds + direction * self._get_step_seconds())

    def extend_time_range(self, direction: int) -> None:
        """Move the end of the selected time by three steps."""
        start, end = self._selection.time_range_or_cursor
        self._selection.select_time(start, end + 3 * direction * self._get_step_seconds())

    def zoom_to_selection(self) -> None:
        """Show the selected time, or else the selected items."""
        if self._selection.time_range:
            self._timeline.show_range(*self._selection.time_range)
        elif self._selection.items:
            self._timeline.show_range(*self._selection.get_item_time_range(_ZOOM_MARGIN_SECONDS))

    def cancel_current_activity(self) -> None:
        """Stop playback, or else stop drawing or painting, or else clear the selection."""
        if self._context.player.is_playing:
            self._context.player.stop()
        elif self._context.view.is_drawing_pitch:
            self._context.view.set_drawing_pitch(False)
        elif self._context.view.is_painting:
            self._context.view.set_painting(False)
        else:
            self._selection.set_cursor(self._selection.cursor_seconds)
            self._selection.select_items([])
