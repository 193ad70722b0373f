"""Plots the fitness of the replayed search, beside the controls of the replay."""

from collections.abc import Sequence
from typing import override

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.palette import NEUTRAL_COLOR
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.search_comparison import Overlay
from cochannel_gui.ui.models.search_replay import DEFAULT_GENERATIONS_PER_SECOND
from cochannel_gui.ui.panels.search_outcome import describe_search_outcome
from cochannel_gui.ui.widgets.annotated_plot import AnnotatedPlot
from cochannel_gui.ui.widgets.base_panel import Panel
from cochannel_gui.ui.widgets.controls import (
    create_action_button,
    create_label,
    set_accessible_text,
)
from cochannel_gui.ui.widgets.formatting import format_time
from cochannel_gui.ui.widgets.layouts import create_column, create_row
from cochannel_gui.ui.widgets.menu_button import MenuButton
from cochannel_gui.utils.arrays import Floats

_LEGEND_HTML = f"━&nbsp;best&nbsp; <font color={NEUTRAL_COLOR}>━</font>&nbsp;mean"
_OPTIMUM_LEGEND_HTML = "&nbsp; ╌&nbsp;optimum"


def _join_curves(curves: Sequence[Sequence[float]]) -> Floats:
    """Return (2, count): generation numbers and J, with NaN after each curve."""
    points = [(number, value) for c in curves for number, value in enumerate([*c, np.nan], 1)]
    return np.reshape(points, (-1, 2)).T


class SearchPanel(Panel):
    """A view of `AppContext.search_replay`."""

    def __init__(self, context: AppContext) -> None:
        self._comparison = context.search_replay.comparison
        super().__init__(context.search_replay.changed, self._comparison.changed)
        self._replay, self._document = context.search_replay, context.document
        tooltip = "J of the best and the mean member in each generation"
        self.plot = AnnotatedPlot("Generation", "Fitness J", tooltip)
        self.overlay_curves = self.plot.add_dotted_curves()
        self.optimum_curve = self.plot.add_curve(width=1, is_dashed=True)
        self.mean_curve = self.plot.add_curve(NEUTRAL_COLOR)
        self.best_curve = self.plot.add_curve()
        self.latest_point = self.plot.add_points(7)
        self.legend_label = create_label(is_rich=True)
        self.legend_label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.status_label = create_label(word_wrap=False)
        self.status_label.setAccessibleName("Generation")
        self.rate_slider = QSlider(Qt.Orientation.Horizontal)
        self.rate_slider.setRange(1, 30)
        self.rate_slider.setValue(DEFAULT_GENERATIONS_PER_SECOND)
        set_accessible_text(self.rate_slider, "Pace", "Generations shown in a second")
        self.rate_slider.valueChanged.connect(self._replay.set_replay_rate)
        self.buttons = [
            create_action_button(context.actions[name])
            for name in ("search", "step", "stop_search")
        ]
        pace_row = create_row(create_label("Pace", word_wrap=False), (self.rate_slider, 1))
        overlay_actions = [context.actions[f"overlay_{overlay}"] for overlay in Overlay]
        self.overlay_button = MenuButton("Overlay", overlay_actions)
        self.overlay_button.setToolTip("Also plot the previous run, or runs with other seeds")
        controls = create_column(*self.buttons, pace_row, self.overlay_button, None)
        controls.setSpacing(1)
        header = create_row(self.status_label, (self.legend_label, 1))
        body = create_row((self.plot, 4), (controls, 1))
        layout = create_column(header, (body, 1), margin=5)
        layout.setSpacing(2)
        self.setLayout(layout)

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        self._comparison.discard_searches()

    @override
    def refresh(self) -> None:
        replay = self._replay
        self._comparison.request_searches(replay.section_index)
        all_best = [float(generation.fitness[0]) for generation in replay.generations]
        all_means = [float(generation.fitness.mean()) for generation in replay.generations]
        best_fitness = all_best[: replay.generation_number]
        numbers = np.arange(1, len(best_fitness) + 1)
        self.best_curve.setData(numbers, np.array(best_fitness))
        self.mean_curve.setData(numbers, np.array(all_means[: len(numbers)]))
        self.latest_point.setData(numbers[-1:], best_fitness[-1:])
        other_curves = self._comparison.searches.curves
        self.overlay_curves.setData(*_join_curves(other_curves))
        x_range = [1, max(2, *map(len, (all_best, *other_curves)))]
        has_optimum = replay.optimum is not None
        self.optimum_curve.setData(
            np.array(x_range * has_optimum), np.array([replay.optimum] * 2 * has_optimum)
        )
        # The ranges cover the whole search, so that they do not change during the replay.
        points = np.hstack(
            [_join_curves([all_best, all_means, *other_curves]), self.optimum_curve.getData()]
        )
        self.plot.set_points(points[:, np.isfinite(points[1])], self._format_note())
        self.legend_label.setText(_LEGEND_HTML + _OPTIMUM_LEGEND_HTML * has_optimum)
        self.status_label.setText(self._format_status(best_fitness))

    def _format_note(self) -> str:
        replay, searches, outcome = self._replay, self._comparison.searches, ""
        result, index = self._document.displayed_result_without_preview, replay.section_index
        is_replaying = self._document.displayed_result is not result
        if replay.generations and not (is_replaying or result.is_single_talker):
            outcome = describe_search_outcome(
                result.sections[index], result.groupings[index], replay.generations, replay.optimum
            )
        legend = "···· " * bool(searches.curves) + searches.description
        return "\n".join(filter(None, (outcome, legend)))

    def _format_status(self, best_fitness: list[float]) -> str:
        result = self._document.displayed_result_without_preview
        if self._document.is_showing_external:
            return "Another system's outputs have no search"
        if result.is_single_talker and result.is_complete:
            return "One voice or none: nothing to search"
        if not best_fitness:
            return "No search yet"
        text = f"Generation {len(best_fitness)}: J = {best_fitness[-1]:.3f}"
        if len(result.sections) > 1:
            section = result.sections[self._replay.section_index]
            start, end = (
                format_time(frame / FRAME_RATE, 0) for frame in (section.start, section.stop)
            )
            text += f" ({start}–{end} s)"
        return text
