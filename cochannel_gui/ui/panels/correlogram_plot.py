"""The correlogram, with its summary above it and the cross-channel correlation beside it."""

from collections.abc import Sequence
from typing import Any, override

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF

from cochannel_gui.auditory.correlogram import (
    LAG_COUNT,
    compute_cross_channel_correlation,
    compute_summary_correlogram,
)
from cochannel_gui.auditory.filterbank import CHANNEL_COUNT, SAMPLE_RATE, hertz_to_channel
from cochannel_gui.palette import NEUTRAL_COLOR, TALKER_COLORS
from cochannel_gui.ui.widgets.plots import ImagePlot
from cochannel_gui.utils.arrays import Floats

_TOOLTIP = (
    "Each channel's autocorrelation at the cursor. The lines are the pitch periods.\n"
    "Above: the summary correlogram, or sum over channels, which peaks at each period.\n"
    "Right: the cross-channel correlation, which is near 1 where one sound drives neighbours."
)
_CHANNEL_TICKS_HERTZ = ((100, 500, 2000), (250, 1000, 4000))  # the second if there is room
_LAGS_MILLISECONDS = 1000 * np.arange(LAG_COUNT) / SAMPLE_RATE
# Each pixel is centered on its lag and its channel.
_IMAGE_EXTENT = QRectF(-500 / SAMPLE_RATE, -0.5, 1000 * LAG_COUNT / SAMPLE_RATE, CHANNEL_COUNT)
_MIN_PITCH_LAG = SAMPLE_RATE // 500  # the peak at lag 0 would dwarf those from here on
_MIN_SUMMARY_PEAK = 0.3  # or noise would be magnified until it looked periodic
_MIN_CORRELATION = 0.7  # on its axis
_CORRELATION_WIDTH_IN_LINE_HEIGHTS = 5
_SUMMARY_HEIGHT_FRACTION = 0.24  # of the image and the summary together
_MARGIN_PIXELS = 4  # between the image and each marginal plot


class CorrelogramPlot(ImagePlot):
    """The marginal plots take the cells of the unused top and right axes, and so stay aligned."""

    def __init__(self) -> None:
        super().__init__("Lag (ms)", "Freq. (Hz)", _TOOLTIP, "Correlogram")
        self.plot_item.getAxis("left").setTicks(
            [[(hertz_to_channel(f), str(f)) for f in level] for level in _CHANNEL_TICKS_HERTZ]
        )
        self.plot_item.setRange(_IMAGE_EXTENT)
        self.summary_box = self._replace_axis("top", 1, 1)
        self.summary_box.setXRange(_IMAGE_EXTENT.left(), _IMAGE_EXTENT.right())
        self.correlation_box = self._replace_axis("right", 2, 2)
        self.correlation_box.setYRange(_IMAGE_EXTENT.top(), _IMAGE_EXTENT.bottom())
        self.correlation_box.setXRange(_MIN_CORRELATION, 1, padding=0.16)
        self.period_lines = [self.add_curve(color, connect="pairs") for color in TALKER_COLORS]
        self._summary_period_lines = [
            self._add_marginal_curve(self.summary_box, color, "pairs") for color in TALKER_COLORS
        ]
        self.summary_curve = self._add_marginal_curve(self.summary_box)
        self.correlation_curve = self._add_marginal_curve(self.correlation_box, connect="finite")
        self._summary_label = pg.LabelItem(justify="right")
        self._correlation_axis = pg.AxisItem("bottom", NEUTRAL_COLOR, linkView=self.correlation_box)
        self._correlation_axis.enableAutoSIPrefix(False)
        self._correlation_axis.setTicks([[(r, f"{r:g}") for r in (_MIN_CORRELATION, 1)]])
        grid = self.plot_item.layout
        grid.addItem(self._summary_label, 1, 0)
        grid.addItem(self._correlation_axis, 3, 2)
        grid.setRowSpacing(1, _MARGIN_PIXELS)
        grid.setColumnSpacing(1, _MARGIN_PIXELS)
        self.plot_item.geometryChanged.connect(self._resize_summary)
        self._style_marginal_axes()

    def _resize_summary(self) -> None:
        height = self.plot_item.height() - self.plot_item.getAxis("bottom").height()
        self.plot_item.layout.setRowFixedHeight(1, max(_SUMMARY_HEIGHT_FRACTION * height, 0))

    def _replace_axis(self, side: str, row: int, column: int) -> Any:
        box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.plot_item.layout.removeItem(self.plot_item.getAxis(side))
        self.plot_item.layout.addItem(box, row, column)
        return box

    def _add_marginal_curve(self, box: Any, color: str = "", connect: str = "all") -> Any:
        curve = self.add_curve(color, 1, connect=connect)
        self.plot_item.removeItem(curve)
        box.addItem(curve)
        return curve

    @override
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._style_marginal_axes()

    def _style_marginal_axes(self) -> None:
        color, axis = self.palette().text().color(), self._correlation_axis
        width = _CORRELATION_WIDTH_IN_LINE_HEIGHTS * self.fontMetrics().height()
        self.plot_item.layout.setColumnFixedWidth(2, width)
        self._summary_label.item.setFont(self.font())
        self._summary_label.setText("Sum", color=color, size=f"{self.font().pointSizeF()}pt")
        axis.setStyle(tickFont=self.font(), tickLength=3, hideOverlappingLabels=False)
        axis.setTextPen(color)
        axis.label.setFont(self.font())
        axis.setLabel("Cross-ch.", color=color.name())

    @property
    def talker_curves(self) -> list[tuple[Any, Any]]:
        """Each talker's two curves of period lines."""
        return list(zip(self.period_lines, self._summary_period_lines, strict=True))

    def show_correlogram(self, correlogram: Floats, periods: Sequence[Sequence[float]]) -> None:
        """Show `correlogram` (lags, channels), and mark each talker's `periods`, in ms."""
        colors = self.palette().base().color(), self.palette().text().color()
        self.show_values(correlogram.clip(min=0) ** 2, colors, _IMAGE_EXTENT)
        summary = compute_summary_correlogram(correlogram).astype(float)  # as pyqtgraph needs
        self.summary_curve.setData(_LAGS_MILLISECONDS, summary)
        peak = max(summary[_MIN_PITCH_LAG:].max(), _MIN_SUMMARY_PEAK)
        self.summary_box.setYRange(min(summary.min(), 0), peak, padding=0.05)
        correlation = compute_cross_channel_correlation(correlogram)
        self.correlation_curve.setData(
            np.where(correlation == 0, np.nan, correlation.clip(min=_MIN_CORRELATION)),
            np.arange(len(correlation)) + 0.5,
        )
        for line_pair, extent in (
            (self.period_lines, (-0.5, CHANNEL_COUNT)),
            (self._summary_period_lines, (-1, 1)),
        ):
            for lines, lags in zip(line_pair, periods, strict=True):
                lines.setData(np.repeat(lags, 2), np.tile(extent, len(lags)))
