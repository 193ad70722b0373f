"""Shows the objective's formulas with their current values, and the penalty's curve."""

from collections.abc import Sequence
from typing import override

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from cochannel_gui.grouping.objective import compute_penalty
from cochannel_gui.palette import NEUTRAL_COLOR
from cochannel_gui.pipeline.sequential_grouping import build_search_problem
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.widgets.base_panel import ResponsivePanel
from cochannel_gui.ui.widgets.controls import create_label
from cochannel_gui.ui.widgets.layouts import create_row
from cochannel_gui.ui.widgets.plots import Plot

_MIN_PLOT_ASPECT_RATIO = 1.4


def _format_formulas(formulas: Sequence[tuple[str, str, float, str]]) -> str:
    """Return a line of HTML for each symbol, definition, value and remark."""
    return "".join(
        f"<div style='margin-bottom: 2px'>{symbol}{definition} = "
        f"<b>{value:{'d' if isinstance(value, int) else '.3f'}}</b>{remark}</div>"
        for symbol, definition, value, remark in formulas
    )


class ObjectivePanel(ResponsivePanel):
    """The values are those of the displayed grouping of the current section.

    If the formulas leave no room for the plot, only their values are shown.
    """

    def __init__(self, context: AppContext) -> None:
        self._document, self._selection = context.document, context.selection
        super().__init__(
            self._document.changed, self._selection.items_changed, self._selection.cursor_moved
        )
        self.formulas_label = create_label(is_rich=True, word_wrap=False)
        self.formulas_label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.formulas_label.setAccessibleName("The objective and its values")
        self.plot = Plot("Overlap m (frames)", "Penalty P", "The dot is the current grouping")
        self.plot.plot_item.setYRange(0, 1)
        self.plot.plot_item.getAxis("left").setTickSpacing(0.5, 0.5)
        self.penalty_curve = self.plot.add_curve(NEUTRAL_COLOR)
        self.current_point = self.plot.add_points()
        layout = create_row(self.formulas_label, (self.plot, 1), margin=5)
        layout.addStretch()
        self.setLayout(layout)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.plot.setMaximumHeight(round(self.width() / _MIN_PLOT_ASPECT_RATIO))
        self.schedule_refresh()

    @override
    def refresh(self) -> None:
        separation, index = self._document.displayed_result, self._selection.section_index
        problem = build_search_problem(separation, index)
        if problem is None:
            is_external = self._document.is_showing_external
            self.formulas_label.setText(
                "Another system's outputs have no J."
                if is_external
                else "There are no streams here."
            )
            self.penalty_curve.clear()
            self.current_point.clear()
            return
        settings, scale = separation.settings, problem.objective.scale
        terms = problem.objective.compute_terms(separation.groupings[index].talker_indices)
        weighted_penalty = (1 - settings.lam) * scale * terms.penalty
        weighted_separability = settings.lam * terms.separability
        formulas = [
            ("O", " = tr(S<sub>W</sub><sup>−1</sup> S<sub>B</sub>)", terms.separability, ""),
            ("m", "", int(terms.overlap_frame_count), " frames overlap in a talker"),
            ("P", " = 1 / (1 + e<sup>a(m − b)</sup>)", terms.penalty, ""),
            ("λ·O", "", weighted_separability, f", with λ = {settings.lam:g}"),
            ("(1 − λ)·c·P", "", weighted_penalty, f", with c = {scale:.3f}"),
            ("J", " = λ·O − (1 − λ)·c·P", terms.fitness, ""),
        ]
        self.formulas_label.setText(_format_formulas(formulas))
        viewport = self.parentWidget()
        if viewport and self.minimumSizeHint().width() > viewport.width():
            values = [(symbol, "", value, "") for symbol, _, value, _ in formulas]
            self.formulas_label.setText(_format_formulas(values))
        max_frame_count = max(100, 2 * settings.b, 1.2 * terms.overlap_frame_count)
        frame_counts = np.linspace(0, max_frame_count, 200)
        self.penalty_curve.setData(frame_counts, compute_penalty(frame_counts, settings))
        self.current_point.setData([float(terms.overlap_frame_count)], [float(terms.penalty)])
