"""Maps the current section's score over λ and b. Choosing a cell applies its values."""

from typing import override

import numpy as np
from PySide6.QtGui import QHideEvent

from cochannel_gui.evaluation.metrics import get_measure_name
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.parameter_map import (
    B_VALUES,
    GRID_SHAPE,
    LAMBDA_VALUES,
    Cell,
    MapRequest,
    ParameterMap,
    apply_cell,
    locate_settings,
)
from cochannel_gui.ui.widgets.base_panel import Panel
from cochannel_gui.ui.widgets.controls import create_label
from cochannel_gui.ui.widgets.heat_map import ColorScale, HeatMap
from cochannel_gui.ui.widgets.layouts import create_column, wrap_layout
from cochannel_gui.utils.arrays import Floats

_MIN_LEVEL_RANGE = 1  # in dB or streams, so that a negligible difference gets similar colors
_REFRESH_INTERVAL_MILLISECONDS = 80  # cells arrive faster, and each repaint pauses the worker
_TOOLTIP = "The dot marks the present λ and b. Click a cell, or use the arrow keys and Enter"


class ParameterMapPanel(Panel):
    """Maps while it is visible. The owner places `legend`.

    Without clean sources, it maps the number of streams that would change talker.
    """

    def __init__(self, context: AppContext) -> None:
        self._context, self._document = context, context.document
        self.model = ParameterMap(context.tasks)
        super().__init__(
            self.model.changed,
            context.document.changed,
            context.view.changed,
            context.selection.items_changed,
            context.selection.cursor_moved,
        )
        self.refresh_timer.setInterval(_REFRESH_INTERVAL_MILLISECONDS)
        self.values: Floats = np.full(GRID_SHAPE, np.nan)  # as displayed
        self.heat_map = HeatMap("λ", "b (frames)", (LAMBDA_VALUES, B_VALUES), _TOOLTIP)
        self.heat_map.current_cell_changed.connect(self._update_readout)
        self.heat_map.cell_chosen.connect(self._apply_cell)
        self.title_label, self.readout_label = create_label(), create_label()
        self.readout_label.setAccessibleName("Value of the cell")
        self.color_scale = ColorScale()
        legend_column = create_column(self.title_label, self.color_scale, self.readout_label)
        legend_column.setSpacing(2)
        self.legend = wrap_layout(legend_column)
        self.setLayout(create_column(self.heat_map))

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        self.model.pause_mapping()

    def _build_request(self) -> MapRequest | None:
        context, result = self._context, self._document.displayed_result_without_preview
        index = context.selection.section_index
        if self._document.is_showing_external:
            return None
        if not result.is_complete or not result.sections[index].is_active.any():
            return None
        return MapRequest(result, index, context.score_model.ground_truth, context.view.stage)

    @override
    def refresh(self) -> None:
        request = self._build_request()
        self.model.discard_outdated_cells(request)
        if request and not self._document.is_awaiting_grouping:
            self.model.start_mapping(request)
        self.values = np.full(GRID_SHAPE, np.nan)
        if request and request.ground_truth:
            for cell, scores in self.model.scores.items():
                self.values[cell] = scores.mean()
        elif request:
            present_talkers = request.result.groupings[request.section_index].talker_indices
            for cell, talkers in self.model.talker_indices.items():
                self.values[cell] = np.count_nonzero(talkers != present_talkers)
        self.title_label.setText(self._format_title(request))
        self._show_values()
        self.heat_map.set_marker(locate_settings(self._document.displayed_result.settings))
        self._update_readout()

    def _format_title(self, request: MapRequest | None) -> str:
        if self._document.is_showing_external:
            return "No map for another system"
        if request is None:
            return "No streams here" if self._document.is_analyzed else "Not analysed yet"
        if request.ground_truth is None:
            return "No clean sources: streams that would change talker"
        scope = " in this section" * (len(request.result.sections) > 1)
        return f"Mean {get_measure_name(request.stage)}{scope} (dB)"

    def _show_values(self) -> None:
        known_values = self.values[np.isfinite(self.values)]
        if self.model.scores:
            highest = float(known_values.max())
            levels = min(float(known_values.min()), highest - _MIN_LEVEL_RANGE), highest
        else:
            levels = 0, float(known_values.max(initial=_MIN_LEVEL_RANGE))
        self.heat_map.show_values(self.values, levels)
        for label, level in zip(self.color_scale.labels, levels, strict=True):
            text = f"{level:.1f}" if self.model.scores else f"{level:.0f}"
            label.setText(text if known_values.size else "")

    def _update_readout(self) -> None:
        if (cell := self.heat_map.current_cell) is None:
            self.readout_label.setText("Click to use λ and b")
            return
        if np.isnan(value := self.values[cell]):
            text = "…"
        elif (scores := self.model.scores.get(cell)) is not None:
            text = f"{value:.1f} dB\nTalkers: {scores[0]:.1f}, {scores[1]:.1f}"
        else:
            text = f"{value:.0f}\N{NO-BREAK SPACE}stream" + "s" * bool(value != 1)
        self.readout_label.setText(f"λ {LAMBDA_VALUES[cell[0]]:g}, b {B_VALUES[cell[1]]:g}: {text}")

    def _apply_cell(self, cell: Cell) -> None:
        document, replay = self._document, self._context.search_replay
        if not document.is_editable:
            return
        settings = apply_cell(document.result.settings, cell)
        if settings != document.result.settings:
            document.set_settings("Set λ and b", settings)
        elif replay.generations:  # the cell has the complete search, not a stopped one
            replay.seek_generation(len(replay.generations))
