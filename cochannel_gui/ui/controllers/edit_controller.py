"""Applies the user's corrections to the selected streams, segments and time."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QInputDialog, QWidget

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT, FRAME_RATE, find_nearest_channels
from cochannel_gui.core.separation import Separation
from cochannel_gui.edits import grouping_edits, pitch_edits
from cochannel_gui.edits.corrections import has_same_corrections
from cochannel_gui.edits.range_edits import RangeAssignment, assign_ranges, paint_units
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.text import parse_number
from cochannel_gui.pipeline.linking import replace_analysis
from cochannel_gui.pipeline.reestimation import reestimate_sections
from cochannel_gui.tandem.contours import PITCH_RANGE_HERTZ, Contour
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.dialogs.paint_dialog import FULL_BAND_HERTZ, PaintDialog
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.models.view_state import Layer
from cochannel_gui.ui.services.tasks import TaskKey, pause_workers
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.utils.arrays import Bools
from cochannel_gui.utils.cancellation import never_cancel

type Edit = Callable[[Separation], Separation]
type RangeEdit = Callable[..., Separation]  # an `Edit` with the keyword `check_cancelled`
_MAX_TYPED_PITCH_SECONDS = 10
_MAX_FOREGROUND_EDIT_SECONDS = 200
_MAX_PREVIEWED_STREAM_COUNT = 20
_RANGE_UNDO_TEXTS = {
    LockState.UNLOCKED: "Clear corrections",
    LockState.DISCARDED: "Mark as not speech",
}


def parse_pitch_values(text: str) -> list[float]:
    """Read a list of numbers, in which a comma may be a decimal mark or a separator."""
    if re.fullmatch(r"\s*\d+,[4-9]\d\s*", text):
        first, second = text.strip().split(",")
        raise CochannelError(
            f"“{text.strip()}” is ambiguous. Type {first}.{second} or {first} {second}."
        )
    tokens, values = re.findall(r"\d[\d.,]*\d|\d", text), []
    for token in tokens:
        # A lone "120,135" is a glide: nobody types a pitch to three decimals.
        is_decimal = re.fullmatch(r"\d+,\d{1,2}" if len(tokens) == 1 else r"\d+,\d+", token)
        for part in [token] if is_decimal else filter(None, token.split(",")):
            values.append(parse_number(part))
    return values


def _reestimate_section(index: int, separation: Separation) -> Separation:
    if (reestimated := reestimate_sections(separation, [index])) is separation:
        raise CochannelError("The talkers' masks show no more pitch in this section.")
    return reestimated


class EditController:
    """Each command edits the displayed result, and commits it as one undo step."""

    def __init__(self, context: AppContext, window: QWidget) -> None:
        self._context, self._window = context, window
        self._document = context.document
        self._selection = context.selection
        self._view = context.view
        self._band_hertz = FULL_BAND_HERTZ  # as last typed in the `PaintDialog`

    def can_edit(self) -> bool:
        """Whether the document is editable and no exercise is in progress."""
        return self._document.is_editable and self._view.exercise_answers is None

    def can_edit_items(self) -> bool:
        """Whether an edit is possible, and a stream or a segment is selected."""
        return self.can_edit() and bool(self._selection.items)

    def can_edit_streams(self) -> bool:
        """Whether an edit is possible, and a stream is selected."""
        return self.can_edit() and any(not item.is_segment for item in self._selection.items)

    def can_edit_time(self) -> bool:
        """Whether an edit is possible, and a time is selected."""
        return self.can_edit() and self._selection.time_range is not None

    def _commit_correction(self, text: str, result: Separation, edited: Separation) -> None:
        if has_same_corrections(result, edited):
            self._context.status_message.emit("Nothing changed.")
        else:
            self._commit_analysis(text, edited)

    def _commit_analysis(self, text: str, edited: Separation) -> None:
        # An import may have changed the tiers or the sources since a worker started.
        self._document.commit_edit(text, replace_analysis(self._document.result, edited))

    @pause_workers()
    def _apply_edit(self, text: str, edit: Edit) -> None:
        result = self._document.displayed_result
        self._commit_correction(text, result, edit(result))

    def _show_talkers(self) -> None:
        """Leave a layer that would not show a change of talker."""
        if self._view.layer in (Layer.STREAMS, Layer.ENERGY):
            self._view.set_layer(Layer.TALKERS)

    def _apply_talker_edit(self, text: str, edit: Edit) -> None:
        self._apply_edit(text, edit)
        self._show_talkers()

    def _apply_range_edit(self, text: str, edit: RangeEdit, frame_count: int) -> None:
        """Edit `frame_count` frames, in a worker if so many would stall the window."""
        result = self._document.displayed_result
        if frame_count <= _MAX_FOREGROUND_EDIT_SECONDS * FRAME_RATE:
            self._apply_edit(text, partial(edit, check_cancelled=never_cancel))
        else:
            self._context.tasks.start(
                TaskKey.EDIT,
                lambda task: edit(result, check_cancelled=task.check_cancelled),
                partial(self._commit_correction, text, result),
            )
        self._show_talkers()

    def _start_edit(self, text: str, edit: Edit, preview: Edit | None = None) -> None:
        """For edits that run the networks. `InputBarrier` keeps later input behind them."""
        result = self._document.displayed_result
        if preview:
            self._context.edit_preview.set_result(preview(result))
        self._context.tasks.start(
            TaskKey.EDIT, lambda _: edit(result), partial(self._commit_analysis, text)
        )

    def move_items(self) -> None:
        """Give each selected item to the other talker, and color by talker."""
        self._apply_talker_edit(
            "Move", lambda result: grouping_edits.move_items(result, self._selection.items)
        )

    def assign_items(self, lock_state: LockState) -> None:
        """Lock the selected items to one talker."""
        lock_states = dict.fromkeys(self._selection.items, lock_state)
        self._apply_talker_edit(
            "Give streams", lambda result: grouping_edits.set_lock_states(result, lock_states)
        )

    def _get_assignment(self, state: LockState) -> RangeAssignment:
        assert self._selection.time_range
        return RangeAssignment(*self._selection.time_range, state)

    def assign_time(self, state: LockState) -> None:
        """Give the selected time to a talker. DISCARDED is not speech, and UNLOCKED clears it."""
        text, assignment = _RANGE_UNDO_TEXTS.get(state, "Give time"), self._get_assignment(state)
        start, stop = assignment.get_frames(self._document.result)
        self._apply_range_edit(text, partial(assign_ranges, assignments=[assignment]), stop - start)

    def set_painting(self, is_painting: bool) -> None:
        """Switch the brush on, with the cochleagram to paint on, or off."""
        self._view.set_painting(is_painting)
        if is_painting:
            self._context.lanes.show_lanes([Lane.COCHLEAGRAM], True)

    def choose_brush(self, talker_index: int) -> None:
        """Switch the brush on for `talker_index`, where UNASSIGNED erases."""
        self._context.brush.set_talker(talker_index)
        self.set_painting(True)

    def paint_mask(self, start: int, mask: Bools) -> None:
        """Paint the units of `mask` (frames from `start`, channels) for the brush's talker."""
        talker_index = self._context.brush.talker_index
        text = "Erase paint" if talker_index == UNASSIGNED else "Paint"
        edit = partial(paint_units, start=start, mask=mask, talker_index=talker_index)
        self._apply_range_edit(text, edit, len(mask))

    def paint_time(self) -> None:
        """Ask for a talker and two frequencies, and paint the selected time between them."""
        brush, result = self._context.brush, self._document.result
        start, stop = self._get_assignment(LockState.UNLOCKED).get_frames(result)
        dialog = PaintDialog(
            self._window, result.talker_names, brush.talker_index, self._band_hertz
        )
        if dialog.exec():
            self._band_hertz = dialog.band_hertz
            brush.set_talker(dialog.talker_box.value)
            low, high = find_nearest_channels(np.array(self._band_hertz))
            is_in_band = np.isin(np.arange(CHANNEL_COUNT), range(low, high + 1))
            self.paint_mask(start, np.broadcast_to(is_in_band, (stop - start, CHANNEL_COUNT)))
        dialog.deleteLater()

    def toggle_lock(self) -> None:
        """Lock the selected items to their talkers, or unlock them."""
        self._apply_edit(
            "Lock", lambda result: grouping_edits.toggle_lock(result, self._selection.items)
        )

    def toggle_discard(self) -> None:
        """Discard the selected streams, or restore them."""
        items = self._selection.items
        self._apply_edit("Discard", lambda result: grouping_edits.toggle_discard(result, items))

    def split_streams(self) -> None:
        """Split the selected streams at the cursor."""
        items, frame = self._selection.items, self._selection.cursor_frame
        self._apply_edit("Split", lambda result: grouping_edits.split_streams(result, items, frame))

    def swap_talkers(self) -> None:
        """Swap the talkers from the cursor on."""
        frame = self._selection.cursor_frame
        self._apply_edit(
            "Swap the talkers", lambda result: grouping_edits.swap_talkers(result, frame)
        )

    def shift_octave(self, factor: float) -> None:
        """Multiply the pitch of the selected streams by `factor`, 2 or 0.5."""
        items, text = self._selection.items, "Octave up" if factor > 1 else "Octave down"
        edit = partial(pitch_edits.shift_octave, items=items, factor=factor)
        previewed_items = grouping_edits.filter_streams(items)[:_MAX_PREVIEWED_STREAM_COUNT]
        self._start_edit(text, edit, partial(edit, items=previewed_items, is_preview=True))

    def reestimate_pitch(self) -> None:
        """Look for more pitch under the masks of the current section."""
        edit = partial(_reestimate_section, self._selection.section_index)
        self._start_edit("Re-estimate pitch", edit)

    def draw_pitch(self, contour: Contour, text: str = "Draw pitch") -> None:
        """Redraw the selected stream where `contour` touches it, or else add a stream."""
        items = self._selection.items
        edit = partial(pitch_edits.draw_contour, stroke=contour, selected_items=items)
        self._start_edit(text, edit, partial(edit, is_preview=True))

    def type_pitch(self) -> None:
        """Ask for pitch values, and draw them over the selected time."""
        assert self._selection.time_range
        start, stop = (round(seconds * FRAME_RATE) for seconds in self._selection.time_range)
        if not 1 < stop - start <= _MAX_TYPED_PITCH_SECONDS * FRAME_RATE:
            raise CochannelError(
                f"Select from 0.02 to {_MAX_TYPED_PITCH_SECONDS} s first; "
                f"the selected time is {(stop - start) / FRAME_RATE:g} s."
            )
        prompt = "Pitch in Hz over the selected time: one value, or several for a glide"
        text, is_accepted = QInputDialog.getText(self._window, "Type pitch", prompt)
        if not is_accepted:
            return
        values, (minimum, maximum) = parse_pitch_values(text), PITCH_RANGE_HERTZ
        if not values or not all(minimum <= value <= maximum for value in values):
            raise CochannelError(
                f"Type pitches from {minimum:.0f} to {maximum:.0f} Hz, such as 120 135.5; "
                f"got “{text[:40]}”."
            )
        positions = np.linspace(0, len(values) - 1, stop - start)
        pitch = np.interp(positions, range(len(values)), values)
        self.draw_pitch(Contour(start, pitch), "Type pitch")
