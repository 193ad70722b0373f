"""The guided tour."""

from collections.abc import Hashable
from functools import partial
from typing import override

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QSizePolicy

from cochannel_gui.evaluation.metrics import get_measure_name
from cochannel_gui.settings import Stage
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.view_state import TALKER_SOURCES, Layer, PlaybackSource
from cochannel_gui.ui.panels.tour_facts import TourFacts, compute_unvoiced_gain, format_facts
from cochannel_gui.ui.panels.tour_setup import TourSetup
from cochannel_gui.ui.panels.tour_steps import TourAudio, TourStep, read_tour_steps
from cochannel_gui.ui.panels.tour_variants import VariantButtons
from cochannel_gui.ui.services.tasks import TaskKey
from cochannel_gui.ui.widgets.base_panel import Panel
from cochannel_gui.ui.widgets.controls import (
    create_button,
    create_label,
    create_transient_button,
    set_accessible_text,
)
from cochannel_gui.ui.widgets.icons import get_icon
from cochannel_gui.ui.widgets.layouts import (
    allow_clipping,
    create_column,
    create_row,
    wrap_in_scroll_area,
)
from cochannel_gui.ui.widgets.text_labels import create_hint
from cochannel_gui.unvoiced.segments import SCALES

_AUDIO_TITLES = {
    TourAudio.MIXTURE: "Mixture",
    TourAudio.TALKER_1: "Talker 1",
    TourAudio.TALKER_2: "Talker 2",
    TourAudio.CHANNEL: "This channel",
    TourAudio.SELECTION: "The selection",
    TourAudio.IDEAL_MASK_1: "Ideal mask 1",
    TourAudio.IDEAL_MASK_2: "Ideal mask 2",
}
_IDEAL_MASK_TALKERS = {TourAudio.IDEAL_MASK_1: 0, TourAudio.IDEAL_MASK_2: 1}
_FACTS_STYLE_SHEET = "QLabel { background: palette(base); border-radius: 4px; padding: 4px; }"
_SCORE_TOOLTIP = (
    "The mean of both talkers at the current stage, and what it would be if the streams were "
    "ideally grouped"
)


class TourPanel(Panel):
    """A step's text and controls, with the score and the numbers of the displayed result."""

    exit_requested = Signal()
    range_requested = Signal(float, float)  # the section's start and end in seconds
    step_started = Signal(object)  # the TourStep, whose panels are to be shown

    def __init__(self, context: AppContext) -> None:
        super().__init__(
            context.document.changed,
            context.selection.items_changed,
            context.selection.cursor_moved,
            context.view.changed,
            context.tasks.changed,
        )
        self._context, self._document = context, context.document
        self._selection, self._view = context.selection, context.view
        self._setup = TourSetup(context, self)
        self._setup.range_requested.connect(self.range_requested)
        self._gain_key: Hashable = None
        self._unvoiced_gain: float | None = None
        self._score_key: Hashable = None
        self.steps = read_tour_steps()
        self.step_box = set_accessible_text(QComboBox(), "Step of the tour")
        self.step_box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.step_box.addItems([f"{n}. {step.title}" for n, step in enumerate(self.steps, 1)])
        self.step_box.activated.connect(self.show_step)
        self.source_label = create_hint()
        self.source_label.setContentsMargins(0, 0, 0, 4)
        self.text_label = create_label(is_rich=True)
        self.text_label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.facts_label = create_label(is_rich=True)
        self.facts_label.setStyleSheet(_FACTS_STYLE_SHEET)
        self.facts_label.setAccessibleName("The numbers of this step")
        self.score_label = set_accessible_text(create_label(is_rich=True), "Score", _SCORE_TOOLTIP)
        self.example_button = allow_clipping(
            create_button(
                "Open the example", "Open the example of this step", self._setup.open_example
            )
        )
        self.variant_buttons = VariantButtons(context.document)
        self._create_controls()
        self._text_area = wrap_in_scroll_area(self.text_label)
        layout = create_column(
            self.step_box,
            self.source_label,
            self.example_button,
            (self._text_area, 1),
            self.facts_label,
            self.score_label,
            self.variant_buttons,
            self.scale_box,
            create_row(*self.play_buttons.values()),
            create_row(self.exit_button, None, self.back_button, self.next_button),
            margin=8,
        )
        layout.setSpacing(5)
        self.setLayout(layout)

    def _create_controls(self) -> None:
        self.play_buttons = {
            audio: create_button(title, f"Hear: {title.lower()}", partial(self._play_audio, audio))
            for audio, title in _AUDIO_TITLES.items()
        }
        for button in self.play_buttons.values():
            button.setIcon(get_icon("play"))
        self.scale_box = set_accessible_text(
            QComboBox(), "Scale", "How much the cochleagram is smoothed"
        )
        for number, (hertz, sigma) in enumerate(SCALES, 1):
            self.scale_box.addItem(f"Scale {number}: {hertz} Hz, σ = {sigma} channels")
        self.scale_box.activated.connect(self._view.set_edge_scale)
        self.back_button = create_transient_button(
            "Back", "The previous step (Page Up)", partial(self.move_by, -1)
        )
        self.next_button = create_transient_button(
            "Next", "The next step (Page Down)", partial(self.move_by, 1)
        )
        self.exit_button = create_button("Leave", "End the tour", self.exit_requested.emit)

    @property
    def step_index(self) -> int:
        """The index of the current step."""
        return self.step_box.currentIndex()

    @property
    def step(self) -> TourStep:
        """The current step."""
        return self.steps[self.step_index]

    def start_tour(self) -> None:
        """Show the first step."""
        self.show_step(0)

    def end_tour(self) -> None:
        """Restore the settings from before the tour."""
        self._setup.end_tour()

    def move_by(self, step_count: int) -> None:
        """Show the step that is `step_count` after the current one, if there is one."""
        if 0 <= (index := self.step_index + step_count) < len(self.steps):
            self.show_step(index)

    def show_step(self, index: int) -> None:
        """Show the text and the controls of step `index`, and set the window up for it."""
        self._context.input_finished.emit()
        self.step_box.setCurrentIndex(index)
        step = self.step
        paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in step.text.split("\n\n"))
        self.text_label.setText(f"{paragraphs}<p><b>Try:</b> {step.suggestion}</p>")
        self._text_area.verticalScrollBar().setValue(0)
        self.example_button.setText(f"Open “{step.example.title}”")
        self.example_button.setAccessibleName(self.example_button.text())
        self.variant_buttons.set_variants(step.settings_by_title)
        self.scale_box.setVisible(step.layer == Layer.EDGES)
        for audio, button in self.play_buttons.items():
            button.setVisible(audio in step.audio)
        self.back_button.setEnabled(index > 0)
        self.next_button.setEnabled(index < len(self.steps) - 1)
        self._setup.start_step(step)
        self.step_started.emit(step)
        self.refresh()

    @override
    def refresh(self) -> None:
        self._setup.continue_step()
        document, selection = self._document, self._selection
        self._show_source()
        self.scale_box.setCurrentIndex(self._view.edge_scale_index)
        self.play_buttons[TourAudio.SELECTION].setEnabled(bool(selection.items))
        self.variant_buttons.refresh()
        self._show_score()
        self._request_gain()
        facts = TourFacts(
            document.displayed_result,
            selection.section_index,
            selection.items[-1] if selection.items else None,
            selection.cursor_frame,
            self._view.channel_index,
            self._unvoiced_gain,
        )
        self.facts_label.setText(format_facts(self.step.facts_template, facts))

    def _show_source(self) -> None:
        """Name the example and the preset, or offer the step's example beside another recording."""
        example, preset = self.step.example, self._document.displayed_result.settings.preset
        is_offered = self._document.example != example
        is_offered &= not self._context.tasks.is_running(TaskKey.OPEN)
        self.example_button.setVisible(is_offered)
        source = "Not this step's example" if is_offered else example.title
        self.source_label.setText(
            f"{source} · {f'{preset} preset' if preset else 'changed settings'}"
        )

    def _show_score(self) -> None:
        """While a change is being scored, the previous score stays, disabled."""
        result, scores = self._document.displayed_result, self._context.score_model.scores
        measure = get_measure_name(self._view.stage)
        key = id(result.recording), measure
        self.score_label.setEnabled(scores is not None)
        if result.sources is None:
            self.score_label.setText("No score without the clean sources")
        elif scores:
            text = f"{measure} <b>{scores.actual.mean():z.1f} dB</b>"
            if scores.ideal is not None:
                text += f", ideally grouped {scores.ideal.mean():z.1f} dB"
            self.score_label.setText(text)
        elif key != self._score_key:
            self.score_label.setText(f"{measure} …")
        self._score_key = key

    def _request_gain(self) -> None:
        result, index = self._document.displayed_result, self._selection.section_index
        ground_truth = self._context.score_model.ground_truth
        key = result, index
        if key == self._gain_key:
            return
        self._gain_key, self._unvoiced_gain = None, None
        self._context.tasks.cancel(TaskKey.TOUR)
        if ground_truth and result.is_complete and self.step.stage == Stage.UNVOICED:
            self._gain_key = key
            self._context.tasks.start(
                TaskKey.TOUR,
                lambda _: compute_unvoiced_gain(ground_truth, result, index),
                self._set_gain,
            )

    def _set_gain(self, decibels: float) -> None:
        self._unvoiced_gain = decibels

    def _play_audio(self, audio: TourAudio) -> None:
        playback, ideal_talker = self._context.playback, _IDEAL_MASK_TALKERS.get(audio)
        if audio == TourAudio.CHANNEL:
            playback.play_channel()
        elif audio == TourAudio.SELECTION:
            playback.play_items_alone()
        elif ideal_talker is not None and self._context.score_model.ground_truth:
            playback.play_ideal_mask(ideal_talker)
        else:
            source = PlaybackSource(audio) if ideal_talker is None else TALKER_SOURCES[ideal_talker]
            self._view.set_playback_source(source)
            playback.play_source(playback.get_section_range())
