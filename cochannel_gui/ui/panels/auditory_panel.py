"""Shows one filter's response, and the correlogram and the GFCC at the cursor."""

from collections.abc import Collection
from typing import override

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QRadioButton

from cochannel_gui.auditory.correlogram import compute_correlogram
from cochannel_gui.auditory.filterbank import (
    CENTER_FREQUENCIES,
    CHANNEL_COUNT,
    compute_filter_magnitudes,
)
from cochannel_gui.core.separation import Separation
from cochannel_gui.edits.items import Item
from cochannel_gui.palette import TALKER_COLORS, UNGROUPED_COLOR
from cochannel_gui.settings import FeatureKind
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.panels.correlogram_plot import CorrelogramPlot
from cochannel_gui.ui.widgets.base_panel import ResponsivePanel
from cochannel_gui.ui.widgets.controls import set_accessible_text
from cochannel_gui.ui.widgets.layouts import create_column, create_row, wrap_layout
from cochannel_gui.ui.widgets.plots import Plot
from cochannel_gui.ui.widgets.space_key import claim_space_key
from cochannel_gui.utils.arrays import Floats

_RESPONSE_FREQUENCIES = np.geomspace(40, 8000, 600)
_FILTER_TICKS_HERTZ = (100, 1000, 8000)
# In line heights: the length that each plot needs for all to show, in a row and in a column.
_MIN_PLOT_WIDTH, _MIN_PLOT_HEIGHT = 15, 10


def _find_frame_features(
    separation: Separation, frame: int, first_items: Collection[Item] | None
) -> tuple[list[Floats], list[list[float]]]:
    """Return each talker's GFCC at `frame`, or an empty array, and its streams' periods in ms.

    If `first_items` is given, those streams and all others replace the two talkers.
    """
    cepstra: list[Floats] = [np.zeros(0), np.zeros(0)]
    periods: list[list[float]] = [[], []]
    if frame < separation.analyzed_frame_count:
        index = separation.get_section_index(frame)
        section = separation.sections[index]
        talker_indices = separation.groupings[index].talker_indices
        if first_items is not None:
            items = (Item(index, i) for i in range(len(section.streams)))
            talker_indices = np.array([item not in first_items for item in items], int)
        features = section.compute_features(FeatureKind.GFCC)
        for stream, rows, talker in zip(section.streams, features, talker_indices, strict=True):
            if 0 <= (offset := frame - section.start - stream.start) < len(rows):
                cepstra[talker] = rows[offset]
                periods[talker].append(1000 / stream.pitch[offset])
    return cepstra, periods


class AuditoryPanel(ResponsivePanel):
    """The Ear panel. Where its plots do not all fit, radio buttons choose one."""

    def __init__(self, context: AppContext, *, has_cepstrum: bool = True) -> None:
        super().__init__(
            context.document.changed,
            context.selection.cursor_moved,
            context.selection.items_changed,
            context.view.changed,
        )
        self._context = context
        # In ms, for each talker. If set, these are marked instead of the streams' periods.
        self.known_periods: list[list[float]] | None = None
        tooltip = "Colour the cochleagram by energy only, then click it to choose a channel"
        self.filter_plot = Plot("Frequency (Hz)", "Gain (dB)", tooltip, "Filter")
        self.filter_plot.plot_item.setYRange(-50, 0)
        ticks = [(np.log(hertz), str(hertz)) for hertz in _FILTER_TICKS_HERTZ]
        self.filter_plot.plot_item.getAxis("bottom").setTicks([ticks])
        self.response_curve = self.filter_plot.add_curve()
        self.correlogram_plot = CorrelogramPlot()
        tooltip = "The cepstrum of each talker's stream at the cursor"
        self.gfcc_plot = Plot("Coefficient", "GFCC", tooltip, "Cepstrum")
        self.gfcc_curves = [self.gfcc_plot.add_curve(color) for color in TALKER_COLORS]
        plots = [self.filter_plot, self.correlogram_plot, self.gfcc_plot]
        offered_plots = plots if has_cepstrum else plots[:-1]
        self.plot_buttons = {plot: self._create_plot_button(plot) for plot in offered_plots}
        # It is in the layout even if unused, or a worker's garbage collection could destroy it.
        self.gfcc_plot.hide()
        self._chooser = wrap_layout(create_column(*self.plot_buttons.values(), None))
        items = [(plot, 5 if plot is self.correlogram_plot else 2) for plot in plots]
        self.setLayout(create_row(self._chooser, *items, margin=5))
        self._has_channel: bool | None = None
        context.view.changed.connect(self._follow_channel)
        self._follow_channel()

    def _follow_channel(self) -> None:
        """Choose the filter as a channel is highlighted, and the correlogram once none is."""
        has_channel = self._context.view.channel_index is not None
        if has_channel != self._has_channel:
            self._has_channel = has_channel
            plot = self.filter_plot if has_channel else self.correlogram_plot
            self.plot_buttons[plot].setChecked(True)

    def _create_plot_button(self, plot: Plot) -> QRadioButton:
        title = plot.caption_label.text()
        button = set_accessible_text(QRadioButton(title), title, f"Show the {title.lower()}")
        button.toggled.connect(self._choose_visible_plots)
        return claim_space_key(button)

    def _choose_visible_plots(self) -> None:
        size = (self.parentWidget() or self).size() / self.fontMetrics().height()
        is_row = size.width() > self.min_row_aspect_ratio * size.height()
        capacity = size.width() / _MIN_PLOT_WIDTH if is_row else size.height() / _MIN_PLOT_HEIGHT
        shows_all = capacity >= len(self.plot_buttons)
        self._chooser.setVisible(not shows_all)
        self.correlogram_plot.caption_label.setVisible(shows_all)
        for plot, button in self.plot_buttons.items():
            plot.setVisible(shows_all or button.isChecked())

    def _color_curves(self) -> None:
        """While the grouping is hidden, the selected stream has the color of its outline."""
        ungrouped_colors = self.palette().text().color().name(), UNGROUPED_COLOR
        colors = ungrouped_colors if self._context.view.hides_grouping else TALKER_COLORS
        for talker, lines in enumerate(self.correlogram_plot.talker_curves):
            for curve in (*lines, self.gfcc_curves[talker]):
                curve.setPen(colors[talker], width=curve.opts["pen"].widthF())

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._choose_visible_plots()

    @override
    def refresh(self) -> None:
        self._choose_visible_plots()  # for a new font
        context = self._context
        separation, frame = context.document.displayed_result, context.selection.cursor_frame
        channel = (
            CHANNEL_COUNT // 3 if context.view.channel_index is None else context.view.channel_index
        )
        self.filter_plot.caption_label.setText(
            f"Channel {channel + 1}, at {CENTER_FREQUENCIES[channel]:.0f} Hz"
        )
        gain_db = 20 * np.log10(compute_filter_magnitudes(_RESPONSE_FREQUENCIES)[channel])
        self.response_curve.setData(np.log(_RESPONSE_FREQUENCIES), np.maximum(gain_db, -60))
        correlogram = compute_correlogram(separation.recording.analysis_samples, frame)
        first_items = context.selection.items if context.view.hides_grouping else None
        cepstra, periods = _find_frame_features(separation, frame, first_items)
        self._color_curves()
        self.correlogram_plot.show_correlogram(correlogram, self.known_periods or periods)
        for curve, cepstrum in zip(self.gfcc_curves, cepstra, strict=True):
            curve.setData(np.arange(len(cepstrum)), cepstrum)
