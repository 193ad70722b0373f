"""pyqtgraph plots that follow the theme."""

from collections.abc import Sequence
from typing import Any, override

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy, QWidget

from cochannel_gui.palette import NEUTRAL_COLOR
from cochannel_gui.ui.widgets.controls import create_label, set_accessible_text
from cochannel_gui.ui.widgets.layouts import allow_clipping, create_column
from cochannel_gui.utils.arrays import Floats

_MIN_SIZE = QSize(10, 6)  # in multiples of the line height
_MIN_Y_RANGE = 0.01  # or a flat curve is magnified until its rounding errors fill the plot


class Plot(QWidget):
    """A plot with a title on each axis. The mouse neither pans nor zooms it."""

    def __init__(self, x_title: str, y_title: str, tooltip: str, caption: str = "") -> None:
        super().__init__()
        self.canvas = pg.PlotWidget(enableMenu=False)
        set_accessible_text(self.canvas, f"Plot of {y_title} against {x_title}", tooltip)
        self.canvas.setFrameShape(self.canvas.Shape.NoFrame)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.plot_item = self.canvas.getPlotItem()
        self.plot_item.setMouseEnabled(False, False)
        self.plot_item.hideButtons()
        self.plot_item.setLimits(minYRange=_MIN_Y_RANGE)
        self.plot_item.setContentsMargins(2, 6, 10, 2)
        self.caption_label = allow_clipping(create_label(caption, word_wrap=False))
        self._axis_titles = {"bottom": x_title, "left": y_title}
        for side in self._axis_titles:  # on an axis that has a title, this would rescale the ticks
            self.plot_item.getAxis(side).enableAutoSIPrefix(False)
        self._text_colored_items: list[Any] = []
        layout = create_column(self.caption_label, (self.canvas, 1))
        layout.setSpacing(2)
        self.setLayout(layout)
        self.caption_label.setVisible(bool(caption))
        self._apply_theme()

    @override
    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._apply_theme()

    def _apply_theme(self) -> None:
        text_color, line_height = self.palette().text().color(), self.fontMetrics().height()
        self.canvas.setMinimumSize(_MIN_SIZE * line_height)
        self.canvas.setBackground(self.palette().base().color())
        for side, title in self._axis_titles.items():
            axis = self.plot_item.getAxis(side)
            axis.setStyle(tickFont=self.font(), maxTickLevel=1, tickLength=3)
            axis.setPen(NEUTRAL_COLOR)
            axis.setTextPen(text_color)
            axis.label.setFont(self.font())
            axis.setLabel(title, color=text_color.name())
        for item in self._text_colored_items:
            self._apply_text_color(item)

    def _apply_text_color(self, item: Any) -> None:
        color = self.palette().text().color()
        if isinstance(item, pg.ScatterPlotItem):
            item.setBrush(color)
        else:
            pen = pg.mkPen(item.opts["pen"])
            pen.setColor(color)
            item.setPen(pen)

    def _add_text_colored_item(self, item: Any) -> Any:
        self._text_colored_items.append(item)
        self._apply_text_color(item)
        return self.add_item(item)

    def set_x_title(self, title: str) -> None:
        """Replace the title of the horizontal axis."""
        if title != self._axis_titles["bottom"]:
            self._axis_titles["bottom"] = title
            self._apply_theme()

    def add_curve(
        self, color: str = "", width: float = 2, *, is_dashed: bool = False, connect: str = "all"
    ) -> Any:
        """Add an empty `PlotCurveItem`, by default in the text color.

        `connect` is pyqtgraph's option of that name.
        """
        style = Qt.PenStyle.DashLine if is_dashed else Qt.PenStyle.SolidLine
        device_width = width * self.devicePixelRatioF()  # a cosmetic pen is not scaled
        pen = pg.mkPen(color or NEUTRAL_COLOR, width=device_width, style=style)
        curve = pg.PlotCurveItem(pen=pen, antialias=True, connect=connect)
        return self.add_item(curve) if color else self._add_text_colored_item(curve)

    def add_dotted_curves(self) -> Any:
        """Add an empty, gray `PlotCurveItem`, in whose data NaN separates the curves."""
        curve = self.add_curve(NEUTRAL_COLOR, 1.5, connect="finite")
        curve.opts["pen"].setDashPattern([1, 2])
        return curve

    def add_points(self, size: int = 9) -> Any:
        """Add an empty `ScatterPlotItem` in the text color, whose points are `size` pixels wide."""
        return self._add_text_colored_item(pg.ScatterPlotItem(size=size, pen=None))

    def add_item(self, item: Any) -> Any:
        """Add a pyqtgraph item, and return it."""
        self.plot_item.addItem(item)
        return item


class ImagePlot(Plot):
    """A plot of a matrix."""

    def __init__(self, x_title: str, y_title: str, tooltip: str, caption: str = "") -> None:
        super().__init__(x_title, y_title, tooltip, caption)
        self.image_item = self.add_item(pg.ImageItem(axisOrder="col-major"))
        self.plot_item.getViewBox().setDefaultPadding(0)

    def show_values(
        self, values: Floats | None, colors: Sequence[str | QColor], extent: QRectF | None = None
    ) -> None:
        """Show `values` (x, y) over `extent`, or by default at coordinates counted from 1.

        The two `colors` are those of 0 and 1.
        """
        if values is None or not values.size:
            self.image_item.clear()
            return
        table = pg.ColorMap(np.linspace(0, 1, 2), colors).getLookupTable(nPts=65)
        self.image_item.setImage(values, levels=(0, 1), lut=table)
        self.image_item.setRect(extent or QRectF(0.5, 0.5, *values.shape))
