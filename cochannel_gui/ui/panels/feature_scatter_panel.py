"""Plots each stream's mean features in two dimensions."""

from typing import Any, override

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from cochannel_gui.edits.items import Item
from cochannel_gui.palette import NEUTRAL_COLOR, TALKER_COLORS
from cochannel_gui.pipeline.sequential_grouping import build_search_problem
from cochannel_gui.settings import FeatureKind
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.widgets.base_panel import Panel
from cochannel_gui.ui.widgets.layouts import create_column
from cochannel_gui.ui.widgets.plots import Plot

_X_TITLES = {FeatureKind.LEARNED: "Learned voice features", FeatureKind.GFCC: "GFCC"}


class FeatureScatterPanel(Panel):
    """x is the axis that separates the groups, and y the next axis of greatest variance."""

    def __init__(self, context: AppContext) -> None:
        self._document, self._selection = context.document, context.selection
        super().__init__(
            self._document.changed, self._selection.items_changed, self._selection.cursor_moved
        )
        tooltip = "Each dot is a stream; its size is its length. Click one to select it."
        self.plot = Plot(_X_TITLES[FeatureKind.LEARNED], "Residual", tooltip)
        self.plot.plot_item.getViewBox().setDefaultPadding(0.12)
        boundary_pen = pg.mkPen(NEUTRAL_COLOR, style=Qt.PenStyle.DashLine)
        self.plot.add_item(pg.InfiniteLine(0, pen=boundary_pen))
        self.points = self.plot.add_item(pg.ScatterPlotItem())
        self.points.sigClicked.connect(self._on_points_clicked)
        self.setLayout(create_column(self.plot, margin=5))

    def _on_points_clicked(self, _: object, points: Any) -> None:
        self._selection.select_items([Item(*points[0].data())])

    @override
    def refresh(self) -> None:
        section_index, separation = self._selection.section_index, self._document.displayed_result
        self.plot.set_x_title(_X_TITLES[separation.settings.features])
        mean_ticks = list(zip((-1, 1), separation.talker_names, strict=True))
        self.plot.plot_item.getAxis("bottom").setTicks([mean_ticks])
        problem = build_search_problem(separation, section_index)
        if problem is None:
            self.points.clear()
            return
        talker_indices = separation.groupings[section_index].talker_indices
        frame_counts = problem.objective.frame_counts
        indices = np.flatnonzero(frame_counts)
        items = [Item(section_index, index) for index in indices.tolist()]
        selected_pen, no_pen = pg.mkPen(self.palette().text().color(), width=2.5), pg.mkPen(None)
        brushes = [pg.mkBrush(color + "C8") for color in TALKER_COLORS]
        self.points.setData(
            *problem.objective.project_streams(talker_indices)[:, indices],
            size=5 + 1.5 * np.sqrt(frame_counts[indices]),
            brush=[brushes[talker] for talker in talker_indices[indices]],
            pen=[selected_pen if item in self._selection.items else no_pen for item in items],
            data=[[section_index, item.index] for item in items],
        )
