"""The exercise's mistakes, each of which can be heard alone and with either voice."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QListWidget, QWidget

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.edits.items import Item
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.exercise_answers import ExerciseAnswers
from cochannel_gui.ui.timeline.layers import MISTAKE_MARK
from cochannel_gui.ui.widgets.controls import create_button, create_label, set_accessible_text
from cochannel_gui.ui.widgets.formatting import format_time
from cochannel_gui.ui.widgets.layouts import create_column, create_row

_HINT = "Click one to hear it, and press 1 or 2 to change it."


def _format_summary(answers: ExerciseAnswers, stream_count: int) -> str:
    count = len(answers.mistake_indices)
    if answers.is_reference_ideal:
        if not count:
            return f"By the clean sources, <b>all {stream_count} are right</b>."
        verb = "is" if count == 1 else "are"
        return f"By the clean sources, <b>{count} of {stream_count} {verb} wrong</b>. {_HINT}"
    note = "With no clean sources, this compares you with the search's grouping, which may be wrong"
    if not count:
        return f"{note}: <b>you agree on all {stream_count}</b>."
    return f"{note}: <b>you differ on {count} of {stream_count}</b>. {_HINT}"


class MistakeList(QWidget):
    """Choosing a row selects its stream and plays it."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context, self._selection = context, context.selection
        self._answers: ExerciseAnswers | None = None
        self._items: list[Item] = []  # of the rows
        self.summary_label = create_label(is_rich=True)
        rows = self.list_widget = set_accessible_text(QListWidget(), "Mistakes")
        rows.setToolTip("Up and Down go through the list, and H plays a stream again")
        for signal in (rows.itemSelectionChanged, rows.itemPressed, rows.itemActivated):
            signal.connect(self._play_current_row)
        self.voice_buttons = [
            create_button(
                f"Hear with voice {talker + 1}",
                f"Hear this stream among the nearby streams of voice {talker + 1}",
                partial(self._play_with_voice, talker),
            )
            for talker in (0, 1)
        ]
        self.setLayout(
            create_column(self.summary_label, (rows, 1), create_row(*self.voice_buttons))
        )

    def show_answers(self, answers: ExerciseAnswers) -> None:
        """List the mistakes of checked `answers`, and highlight the selected one."""
        result, rows = self._context.document.result, self.list_widget
        with QSignalBlocker(rows):
            if answers is not self._answers:
                self._answers = answers
                self._items = [Item(answers.section_index, i) for i in answers.mistake_indices]
                rows.clear()
                rows.addItems([self._format_row(item, answers) for item in self._items])
            selected_rows = (i for i, item in enumerate(self._items) if self._is_selected(item))
            rows.setCurrentRow(next(selected_rows, -1))
        stream_count = int(result.sections[answers.section_index].is_active.sum())
        self.summary_label.setText(_format_summary(answers, stream_count))
        rows.setVisible(bool(self._items))
        for button in self.voice_buttons:
            button.setVisible(bool(self._items))
            button.setEnabled(rows.currentRow() >= 0)

    def _is_selected(self, item: Item) -> bool:
        return self._selection.items == (item,)

    def _format_row(self, item: Item, answers: ExerciseAnswers) -> str:
        result, answer = self._context.document.result, answers.talker_indices[item.index]
        time = format_time(item.get_frame_range(result)[0] / FRAME_RATE, 2)
        claim = "belongs to" if answers.is_reference_ideal else "was grouped as"
        name = item.get_name(result)
        return f"{MISTAKE_MARK} {name} at {time} s {claim} voice {2 - answer}"

    def _play_current_row(self) -> None:
        if (row := self.list_widget.currentRow()) >= 0:
            self._selection.select_items([self._items[row]])
            self._context.reveal_requested.emit(*self._selection.get_item_time_range(0))
            self._context.playback.play_items_alone()

    def _play_with_voice(self, talker: int) -> None:
        if (answers := self._answers) and self._selection.items:
            indices = answers.list_expected_streams(talker)
            self._context.playback.play_items_among(
                [Item(answers.section_index, i) for i in indices]
            )
