"""Group it yourself: a student assigns the streams by ear, and compares the result."""

from dataclasses import replace
from typing import override

import numpy as np
from PySide6.QtCore import Signal

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.separation import Grouping, Separation
from cochannel_gui.edits.items import Item
from cochannel_gui.evaluation.ground_truth import GroundTruth
from cochannel_gui.evaluation.metrics import get_measure_name, score_products
from cochannel_gui.pipeline.linking import replace_groupings
from cochannel_gui.pipeline.sequential_grouping import build_search_problem
from cochannel_gui.settings import Stage
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.exercise_answers import ExerciseAnswers
from cochannel_gui.ui.models.view_state import Layer, PlaybackSource
from cochannel_gui.ui.panels.mistake_list import MistakeList
from cochannel_gui.ui.services.tasks import TaskKey
from cochannel_gui.ui.widgets.base_panel import Panel
from cochannel_gui.ui.widgets.controls import create_button, create_label
from cochannel_gui.ui.widgets.layouts import create_column, create_row
from cochannel_gui.ui.widgets.text_labels import create_heading
from cochannel_gui.unvoiced.assignment import UNASSIGNED

_INSTRUCTIONS_HTML = """<p>Each number marks one stream, whose patches share a shade. Listen to it,
and say whose voice it is by pressing <b>1</b> or <b>2</b>; the next one then plays. Which voice you
call 1 does not matter. Click any stream to change your answer.</p>
<p>Two streams that sound at once cannot come from one mouth.</p>"""


def _format_comparison(
    result: Separation, answers: ExerciseAnswers, ground_truth: GroundTruth | None, stage: Stage
) -> str:
    """An HTML table of J and the score for the answers, the search and the ideal grouping."""
    index = answers.section_index
    problem, searched = build_search_problem(result, index), result.groupings[index].talker_indices
    assert problem
    groupings = {"You": np.array(answers.talker_indices, np.int8), "The search": searched}
    if ground_truth:
        groupings["Ideal"] = ground_truth.find_stream_talkers(result.sections[index])
    rows = [
        f"<tr><th></th><th align=right>J</th><th align=right>{get_measure_name(stage)}</th></tr>"
    ]
    for name, talker_indices in groupings.items():
        if np.average(talker_indices == searched, weights=problem.objective.frame_counts) < 0.5:
            talker_indices = 1 - talker_indices
        fitness, score = problem.compute_fitness(talker_indices > 0), "–"
        if ground_truth:
            grouping = Grouping(talker_indices, skips_confidence_weighting=True)
            products = ground_truth.compute_products(
                replace_groupings(result, {index: grouping}), index, stage
            )
            score = f"{score_products([products], stage)[0].mean():.1f} dB"
        cells = f"<td align=right>{fitness:.3f}</td><td align=right>{score}</td>"
        rows.append(f"<tr><td>{name}</td>{cells}</tr>")
    return f"<table width=100% cellpadding=2>{''.join(rows)}</table>"


class ExercisePanel(Panel):
    """The answers are in `ViewState.exercise_answers`."""

    exit_requested = Signal()
    range_requested = Signal(float, float)  # the section's start and end in seconds

    def __init__(self, context: AppContext) -> None:
        super().__init__(context.view.changed, context.selection.items_changed)
        self._context, self._document = context, context.document
        self._selection, self._view = context.selection, context.view
        self._sections: object = None  # as they were when the exercise started
        self.play_button = create_button(
            "Hear it again",
            "Play the selected stream alone (H)",
            context.actions["hear_alone"].trigger,
        )
        self.answer_buttons = [
            create_button(
                "Voice 1", "Give the stream to voice 1 (1)", lambda: self.submit_answer(0)
            ),
            create_button(
                "Voice 2", "Give the stream to voice 2 (2)", lambda: self.submit_answer(1)
            ),
        ]
        self.compare_button = create_button(
            "Check my answers",
            "Mark the mistakes, and score your grouping beside the search's",
            self._check_answers,
        )
        self.exit_button = create_button("Leave", "End the exercise", self.exit_requested.emit)
        self.progress_label = create_label()
        self.comparison_label = create_label(is_rich=True)
        self._instructions_label = create_label(_INSTRUCTIONS_HTML, is_rich=True)
        self.mistake_list = MistakeList(context)
        layout = create_column(
            create_heading("Group it yourself"),
            self._instructions_label,
            self.play_button,
            create_row(*self.answer_buttons),
            self.progress_label,
            self.compare_button,
            (self.mistake_list, 100),
            self.comparison_label,
            None,
            self.exit_button,
            margin=10,
        )
        self.setLayout(layout)
        context.document.changed.connect(self._exit_if_streams_changed)

    def _exit_if_streams_changed(self) -> None:
        if self._view.exercise_answers and self._document.result.sections is not self._sections:
            self.exit_requested.emit()

    def start_exercise(self) -> None:
        """Hide the grouping of the current section, and play its first stream."""
        self._document.show_reference(False)
        self._sections = sections = self._document.result.sections
        section_index = self._selection.section_index
        section = sections[section_index]
        self._context.search_replay.end_preview()
        self._context.tasks.cancel(TaskKey.EXERCISE)
        self.comparison_label.clear()
        self._view.set_layer(Layer.ANSWERS)
        self._view.show_segments(False)
        self._view.set_playback_source(PlaybackSource.MIXTURE)
        self.range_requested.emit(section.start / FRAME_RATE, section.stop / FRAME_RATE)
        talker_indices = tuple(UNASSIGNED if stream.is_active else 0 for stream in section.streams)
        self._set_answers(ExerciseAnswers(section_index, talker_indices))

    def submit_answer(self, talker: int) -> None:
        """Give the selected streams to `talker`, and play the next unanswered or wrong one."""
        answers = self._view.exercise_answers
        assert answers
        talker_indices = tuple(
            talker if Item(answers.section_index, index) in self._selection.items else old_talker
            for index, old_talker in enumerate(answers.talker_indices)
        )
        self._set_answers(replace(answers, talker_indices=talker_indices))

    def _check_answers(self) -> None:
        answers, result = self._view.exercise_answers, self._document.result
        ground_truth = self._context.score_model.ground_truth
        assert answers
        section = result.sections[answers.section_index]
        talkers = result.groupings[answers.section_index].talker_indices
        if ground_truth:
            talkers = ground_truth.find_stream_talkers(section)
        reference_talkers = tuple(np.where(section.is_active, talkers, UNASSIGNED).tolist())
        self._set_answers(
            replace(
                answers, reference_talkers=reference_talkers, is_reference_ideal=bool(ground_truth)
            )
        )
        self.refresh()
        rows = self.mistake_list.list_widget
        (rows if rows.isVisible() else self.exit_button).setFocus()

    def _set_answers(self, answers: ExerciseAnswers) -> None:
        self._view.set_exercise_answers(answers)
        unanswered = [i for i, talker in enumerate(answers.talker_indices) if talker == UNASSIGNED]
        next_indices = (unanswered or answers.mistake_indices)[:1]
        self._selection.select_items(Item(answers.section_index, i) for i in next_indices)
        if next_indices:
            self._context.reveal_requested.emit(*self._selection.get_item_time_range(0))
            self._context.playback.play_items_alone()
        if answers.is_checked:
            self._start_comparison(answers)

    def _start_comparison(self, answers: ExerciseAnswers) -> None:
        result, stage = self._document.result, self._view.stage
        ground_truth = self._context.score_model.ground_truth
        self._context.tasks.start(
            TaskKey.EXERCISE,
            lambda _: _format_comparison(result, answers, ground_truth, stage),
            self.comparison_label.setText,
        )

    @override
    def refresh(self) -> None:
        if not (answers := self._view.exercise_answers):
            return
        result, items = self._document.result, self._selection.items
        total_count = int(result.sections[answers.section_index].is_active.sum())
        answered_count = total_count - answers.talker_indices.count(UNASSIGNED)
        self.progress_label.setText(f"{answered_count} of {total_count} streams labelled")
        self.compare_button.setEnabled(answered_count == total_count)
        self.play_button.setText(
            f"Hear {items[0].get_name(result) if len(items) == 1 else 'it'} again"
        )
        for button in (self.play_button, *self.answer_buttons):
            button.setEnabled(bool(items))
        for widget in (self._instructions_label, self.progress_label, self.compare_button):
            widget.setVisible(not answers.is_checked)
        self.mistake_list.setVisible(answers.is_checked)
        if answers.is_checked:
            self.mistake_list.show_answers(answers)
