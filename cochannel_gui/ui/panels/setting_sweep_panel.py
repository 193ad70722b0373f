"""Searches the current section again over a range of λ, a or b."""

from dataclasses import replace
from functools import partial
from typing import Any, override

import numpy as np

from cochannel_gui.core.separation import Separation
from cochannel_gui.palette import NEUTRAL_COLOR
from cochannel_gui.pipeline.sequential_grouping import search_section
from cochannel_gui.settings import SETTINGS, Setting
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.services.tasks import Task, TaskKey
from cochannel_gui.ui.widgets.base_panel import Panel
from cochannel_gui.ui.widgets.controls import create_button
from cochannel_gui.ui.widgets.layouts import create_column
from cochannel_gui.ui.widgets.plots import Plot
from cochannel_gui.utils.arrays import Floats

SWEEP_VALUES = {
    SETTINGS["lam"]: np.linspace(0, 1, 21).round(2),
    SETTINGS["a"]: -np.array([1, 0.8, 0.6, 0.5, 0.4, 0.3, 0.2, 0.15, 0.1, 0.05, 0.02, 0.01, 0.001]),
    SETTINGS["b"]: np.linspace(0, 150, 31),
}


def _run_sweep(result: Separation, section_index: int, setting: Setting, task: Task) -> Floats:
    """Return (2, values): each value, and the number of streams that it regroups."""
    values, changed_counts = SWEEP_VALUES[setting], []
    current = search_section(result, section_index, task.check_cancelled)
    for index, value in enumerate(values):
        task.report_progress(index / len(values))
        varied_result = replace(result, settings=result.settings.with_value(setting, value))
        varied = search_section(varied_result, section_index, task.check_cancelled)
        changed_counts.append(int((varied.talker_indices != current.talker_indices).sum()))
    return np.stack([values, changed_counts])


class SettingSweepPanel(Panel):
    """Plots how many streams each value would regroup. Clicking a point applies its value.

    The owner places `start_button`.
    """

    def __init__(self, context: AppContext) -> None:
        selection = context.selection
        super().__init__(context.document.changed, selection.items_changed, selection.cursor_moved)
        self._context, self._document = context, context.document
        self._setting = next(iter(SWEEP_VALUES))
        self._plotted_key: object = None
        tooltip = "Streams that each value would regroup. Click a dot to take that value."
        self.plot = Plot(
            self._setting.label, "Streams", tooltip, "Streams that would change talker"
        )
        self.curve = self.plot.add_curve(NEUTRAL_COLOR, 1)
        self.points = self.plot.add_points()
        self.points.sigClicked.connect(self._on_points_clicked)
        self.start_button = create_button(
            "Sweep", "Search again at each value of this setting", self._start_sweep
        )
        self._show_points(np.zeros((2, 0)))
        self.setLayout(create_column(self.plot))

    def _get_dependency_key(self) -> object:
        """Everything that the plotted sweep depends on."""
        result = self._document.displayed_result
        other_settings = result.settings.to_keywords() | {self._setting.keyword: None}
        index = self._context.selection.section_index
        return result.sections, index, other_settings, self._document.is_showing_reference

    @override
    def refresh(self) -> None:
        self.start_button.setEnabled(self._document.is_editable)
        if self._plotted_key and self._plotted_key != self._get_dependency_key():
            self.clear_sweep()

    def clear_sweep(self) -> None:
        """Remove the points, and cancel their computation."""
        self._context.tasks.cancel(TaskKey.SWEEP)
        self._show_points(np.zeros((2, 0)))

    def sweep_setting(self, setting: Setting) -> None:
        """Plot `setting`, which must be a key of SWEEP_VALUES."""
        self._setting = setting
        self.plot.set_x_title(setting.label)
        self._start_sweep()

    def _start_sweep(self) -> None:
        self.clear_sweep()
        if not self._document.is_editable:
            return
        self._plotted_key = self._get_dependency_key()
        section_index = self._context.selection.section_index
        work = partial(_run_sweep, self._document.result, section_index, self._setting)
        self._context.tasks.start(TaskKey.SWEEP, work, self._show_points, title="Sweeping")

    def _show_points(self, points: Floats) -> None:
        self.curve.setData(*points)
        self.points.setData(*points)
        self.plot.plot_item.setYRange(0, points[1].max(initial=4))

    def _on_points_clicked(self, _: object, points: Any) -> None:
        settings = self._document.result.settings.with_value(self._setting, points[0].pos().x())
        self._document.set_settings("Take a swept value", settings)
