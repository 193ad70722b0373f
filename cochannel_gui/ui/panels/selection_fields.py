"""The start, the end and the duration of the selected time, as editable fields."""

from PySide6.QtWidgets import QWidget

from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.widgets.action_registry import format_shortcut
from cochannel_gui.ui.widgets.controls import create_caption, set_accessible_text
from cochannel_gui.ui.widgets.formatting import format_time
from cochannel_gui.ui.widgets.layouts import create_row
from cochannel_gui.ui.widgets.time_field import DECIMAL_COUNT, TimeField


def _format_seconds(seconds: float) -> str:
    return format_time(seconds, DECIMAL_COUNT)


class SelectionFields(QWidget):
    """Without a selected time, the start and the end are both the cursor."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context, self._selection = context, context.selection
        self.start_field, self.end_field, self.duration_field = (TimeField() for _ in range(3))
        key_text = format_shortcut(context.actions["type_time"])
        row = create_row()
        self.setLayout(row)
        for title, field, set_time in (
            ("Start", self.start_field, self._set_start),
            ("End", self.end_field, self._set_end),
            ("Duration", self.duration_field, self._set_duration),
        ):
            tooltip = f"{title} of the selected time, in seconds or minutes:seconds ({key_text})"
            set_accessible_text(field, title, tooltip)
            field.entered.connect(set_time)
            field.rejected.connect(context.show_refusal)
            field.finished.connect(context.input_finished)
            row.addWidget(create_caption(title))
            row.addWidget(field)
        context.selection.cursor_moved.connect(self._update_fields)
        context.document.opened.connect(self._update_fields)
        self._update_fields()

    def _update_fields(self) -> None:
        start, end = self._selection.time_range_or_cursor
        self.start_field.set_seconds(start)
        self.end_field.set_seconds(end)
        self.duration_field.set_seconds(end - start)

    def _check_range(self, field: TimeField, seconds: float, minimum: float, origin: float) -> bool:
        """Refuse `seconds` if below `minimum`, or if `origin + seconds` is past the recording."""
        maximum = self._context.document.result.recording.duration_seconds - origin
        is_valid = round(minimum, DECIMAL_COUNT) <= seconds <= round(maximum, DECIMAL_COUNT)
        if not is_valid:
            self._context.show_refusal(
                f"{field.accessibleName()} must be from {_format_seconds(minimum)} to "
                f"{_format_seconds(maximum)}, got {_format_seconds(seconds)}."
            )
        return is_valid

    def _select_time(self, start: float, end: float, typed_seconds: float) -> None:
        self._selection.select_time(start, end)
        self._context.reveal_requested.emit(typed_seconds, typed_seconds)

    def _set_start(self, seconds: float) -> None:
        """The end stays, unless the start reaches it. Then the duration stays."""
        start, end = self._selection.time_range_or_cursor
        if self._check_range(self.start_field, seconds, minimum=0, origin=0):
            keeps_end = start < end and seconds < end
            self._select_time(seconds, end if keeps_end else seconds + end - start, seconds)

    def _set_end(self, seconds: float) -> None:
        start = self._selection.cursor_seconds
        if self._check_range(self.end_field, seconds, minimum=start, origin=0):
            self._select_time(start, seconds, seconds)

    def _set_duration(self, seconds: float) -> None:
        start = self._selection.cursor_seconds
        if self._check_range(self.duration_field, seconds, minimum=0, origin=start):
            self._select_time(start, start + seconds, start + seconds)
