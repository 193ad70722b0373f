"""Sets the shortest pause, and summarizes the turns."""

from typing import override

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel

from cochannel_gui.core.turn_summary import TurnSummary, summarize_turns
from cochannel_gui.io.text import format_count
from cochannel_gui.settings import SHORTEST_PAUSE
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.panels.setting_controls import WheelFilter, create_number_field
from cochannel_gui.ui.widgets.base_panel import ResponsivePanel
from cochannel_gui.ui.widgets.controls import create_button, create_label, set_accessible_text
from cochannel_gui.ui.widgets.formatting import format_single_line
from cochannel_gui.ui.widgets.layouts import create_column, create_row

_TALKERS_TOOLTIP = "The time in each talker's turns, and their share of the sum of both"
_TIMING_TOOLTIP = (
    "A turn wholly inside the other talker's is an overlap, but no change of turn. "
    "The median counts an overlap as a negative gap"
)


def _format_talkers(summary: TurnSummary, talker_names: tuple[str, str]) -> str:
    return "\n".join(
        f"{format_single_line(name)}: {talker.seconds:.1f} s ({talker.share:.0%}) "
        f"in {format_count(talker.turn_count, 'turn')}"
        for name, talker in zip(talker_names, summary.talkers, strict=True)
    )


def _format_timing(summary: TurnSummary) -> str:
    overlaps = format_count(summary.overlap_count, "overlap")
    text = (
        f"Both: {summary.overlap_seconds:.1f} s in {overlaps}\n"
        f"{format_count(summary.change_count, 'change')} of turn"
    )
    if summary.median_gap_seconds is None:
        return text
    gap_count, overlap_count = summary.gap_change_count, summary.overlap_change_count
    counts = f"{format_count(gap_count, 'gap')}, {format_count(overlap_count, 'overlap')}"
    if other_count := summary.change_count - gap_count - overlap_count:
        counts += f", {other_count} with neither"
    median = f"{summary.median_gap_seconds:z.2f}".replace("-", "−")
    return f"{text} ({counts}), median gap {median} s"


def _create_summary_label(name: str, tooltip: str) -> QLabel:
    label = create_label()
    label.setAlignment(Qt.AlignmentFlag.AlignTop)
    label.setContentsMargins(0, 0, 12, 0)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return set_accessible_text(label, name, tooltip)


class TurnsPanel(ResponsivePanel):
    """It describes the displayed result, as far as that is analyzed."""

    min_row_aspect_ratio = 14

    def __init__(self, context: AppContext) -> None:
        super().__init__(context.document.changed, context.turn_model.changed)
        self._context, self._document = context, context.document
        field = self.pause_field = create_number_field(context, SHORTEST_PAUSE)
        set_accessible_text(field, SHORTEST_PAUSE.label, SHORTEST_PAUSE.description)
        field.installEventFilter(WheelFilter(field))
        field.setSuffix(" s")
        field.valueChanged.connect(self._set_shortest_pause)
        self.copy_button = create_button("Copy", "Copy the summary", self._copy_summary)
        self.talkers_label = _create_summary_label("Talking time", _TALKERS_TOOLTIP)
        self.timing_label = _create_summary_label("Overlaps and changes of turn", _TIMING_TOOLTIP)
        self.talkers_label.setWordWrap(False)
        label = create_label(SHORTEST_PAUSE.label, word_wrap=False)
        controls = create_row(label, field, self.copy_button, None)
        self.setLayout(
            create_column(controls, self.talkers_label, (self.timing_label, 1), margin=4)
        )

    def _set_shortest_pause(self, seconds: float) -> None:
        if seconds != self._document.result.shortest_pause_seconds:
            self._document.set_shortest_pause(seconds)

    def _copy_summary(self) -> None:
        self._context.turn_model.get_current_turns()
        self.refresh()
        pause = f"{SHORTEST_PAUSE.label}: {self.pause_field.value():.2f} s"
        lines = self.talkers_label.text(), self.timing_label.text(), pause
        QGuiApplication.clipboard().setText("\n".join(lines))
        self._context.status_message.emit("Copied the summary of the turns.")

    @override
    def refresh(self) -> None:
        result, field = self._document.displayed_result, self.pause_field
        summary = summarize_turns(self._context.turn_model.turns)
        self.talkers_label.setText(_format_talkers(summary, result.talker_names))
        self.timing_label.setText(_format_timing(summary))
        field.setEnabled(not self._document.is_showing_reference)
        if field.value() != result.shortest_pause_seconds:  # setting it discards text being typed
            with QSignalBlocker(field):
                field.setValue(result.shortest_pause_seconds)
