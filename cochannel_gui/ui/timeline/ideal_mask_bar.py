"""The ideal binary mask's threshold and playback, which show only with that layer."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QWidget

from cochannel_gui.evaluation.ground_truth import GroundTruth
from cochannel_gui.evaluation.local_criterion import MAX_LOCAL_CRITERION, compute_kept_fractions
from cochannel_gui.palette import TALKER_COLORS
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.view_state import Layer
from cochannel_gui.ui.services.tasks import TaskKey
from cochannel_gui.ui.timeline.legend import elide_talker_names, format_local_criterion
from cochannel_gui.ui.timeline.widget import Timeline
from cochannel_gui.ui.widgets.controls import (
    create_button,
    create_caption,
    create_label,
    set_accessible_text,
)
from cochannel_gui.ui.widgets.formatting import escape_mnemonic
from cochannel_gui.ui.widgets.icons import get_icon
from cochannel_gui.ui.widgets.layouts import allow_clipping, create_row
from cochannel_gui.ui.widgets.value_slider import ValueSlider
from cochannel_gui.utils.arrays import Ints

_SLIDER_TOOLTIP = (
    "The local criterion: a talker keeps a unit if their energy exceeds\n"
    "the other's by more than this. Scores always use 0 dB."
)
_FRACTION_TOOLTIP = "The share of all units of the recording that this talker's ideal mask keeps"


class IdealMaskBar(QWidget):
    """Sets `ViewState.local_criterion`, and shows the fraction of the units that each keeps."""

    def __init__(self, context: AppContext, timeline: Timeline) -> None:
        super().__init__()
        self._tasks, self._timeline = context.tasks, timeline
        self._ground_truth: GroundTruth | None = None
        self._histogram: Ints | None = None  # of `_ground_truth`; None while it is computed
        view, limit = context.view, MAX_LOCAL_CRITERION
        slider = self.criterion_slider = ValueSlider(tuple(range(-limit, limit + 1)))
        set_accessible_text(slider, "Threshold of the ideal mask", _SLIDER_TOOLTIP)
        slider.setMinimumWidth(4 * limit)
        slider.setMaximumWidth(10 * limit)
        slider.value_chosen.connect(lambda decibels: view.set_local_criterion(round(decibels)))
        self.criterion_label = create_label(word_wrap=False)
        self.play_buttons, self.fraction_labels = [], []
        row = create_row(create_caption("Threshold (LC)"), (slider, 100), self.criterion_label)
        for talker, color in enumerate(TALKER_COLORS):
            button = create_button(
                f"Hear ideal mask {talker + 1}",
                "Hear the mixture through this talker's ideal mask. L repeats it.",
                partial(context.playback.play_ideal_mask, talker),
            )
            button.setIcon(get_icon("play", color))
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            label = create_label(word_wrap=False)
            label.setToolTip(_FRACTION_TOOLTIP)
            row.addWidget(button)
            row.addWidget(label)
            self.play_buttons.append(button)
            self.fraction_labels.append(label)
        row.addStretch(1)
        row.setContentsMargins(2, 0, 0, 3)
        self.setLayout(row)
        allow_clipping(self)
        timeline.scene_changed.connect(self.refresh)

    def _set_ground_truth(self, ground_truth: GroundTruth | None) -> None:
        self._ground_truth, self._histogram = ground_truth, None
        if ground_truth:
            self._tasks.start(
                TaskKey.IDEAL_MASK,
                lambda task: ground_truth.compute_ratio_histogram(task.check_cancelled),
                self._set_histogram,
            )
        else:
            self._tasks.cancel(TaskKey.IDEAL_MASK)

    def _set_histogram(self, histogram: Ints) -> None:
        self._histogram = histogram
        self.refresh()

    def refresh(self) -> None:
        """Show or hide the bar, and update its controls. It must have a parent."""
        options, metrics = self._timeline.render_options, self.fontMetrics()
        is_shown = options.layer == Layer.IDEAL_MASK
        self.setVisible(is_shown)
        if (ground_truth := options.ground_truth if is_shown else None) is not self._ground_truth:
            self._set_ground_truth(ground_truth)
        if not is_shown:
            return
        with QSignalBlocker(self.criterion_slider):
            self.criterion_slider.show_nearest_value(options.local_criterion)
        # With constant widths, the slider stays in position during a drag.
        self.criterion_label.setFixedWidth(metrics.horizontalAdvance("+20 dB  "))
        self.criterion_label.setText(format_local_criterion(options.local_criterion))
        texts = ["…", "…"]
        if self._histogram is not None:
            fractions = compute_kept_fractions(self._histogram, options.local_criterion)
            texts = [
                f"{fraction:.0%}" for fraction in fractions[:: -1 if options.is_swapped else 1]
            ]
        for talker, name in enumerate(elide_talker_names(self._timeline.scene, metrics)):
            self.play_buttons[talker].setText(escape_mnemonic(name))
            self.fraction_labels[talker].setFixedWidth(metrics.horizontalAdvance("keeps 100% "))
            self.fraction_labels[talker].setText(f"keeps {texts[talker]}")
