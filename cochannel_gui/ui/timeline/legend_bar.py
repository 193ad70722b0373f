"""The rows above the lanes: the layer's menu, legend and contrast; the ideal mask; the brush."""

from typing import override

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.view_state import Layer
from cochannel_gui.ui.timeline.brush_bar import BrushBar
from cochannel_gui.ui.timeline.display_state import (
    DYNAMIC_RANGE_STEP,
    MAX_DYNAMIC_RANGE,
    MIN_DYNAMIC_RANGE,
)
from cochannel_gui.ui.timeline.ideal_mask_bar import IdealMaskBar
from cochannel_gui.ui.timeline.layers import LAYER_SPECS
from cochannel_gui.ui.timeline.legend import (
    LEVEL_SCALE_WIDTH,
    draw_legend,
    draw_level_scale,
    list_legend_entries,
    measure_legend_height,
)
from cochannel_gui.ui.timeline.widget import Timeline
from cochannel_gui.ui.widgets.controls import create_label, set_accessible_text
from cochannel_gui.ui.widgets.icons import get_icon
from cochannel_gui.ui.widgets.layouts import create_column, create_row
from cochannel_gui.ui.widgets.menu_button import MenuButton

_MARGIN_PIXELS = 3


class _Legend(QWidget):
    """It grows by a line where the entries do not fit in one."""

    def __init__(self, timeline: Timeline) -> None:
        super().__init__()
        self._timeline = timeline
        self.setAccessibleName("Legend")

    def fit_height(self) -> None:
        height = measure_legend_height(self._timeline.scene, self.fontMetrics(), self.width())
        self.setFixedHeight(height + 2 * _MARGIN_PIXELS)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_height()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_legend(painter, self._timeline.scene, QPointF(0, _MARGIN_PIXELS), self.width())


class _LevelScale(QWidget):
    def __init__(self, timeline: Timeline) -> None:
        super().__init__()
        self._timeline = timeline
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        set_accessible_text(self, "Scale of levels", "0 dB is about the level of a loud vowel")

    @override
    def sizeHint(self) -> QSize:
        line_height = self.fontMetrics().height()
        return QSize(round(LEVEL_SCALE_WIDTH * line_height), line_height)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        scene = self._timeline.scene
        with QPainter(self) as painter:
            draw_level_scale(painter, QRectF(self.rect()), scene.scheme, scene.dynamic_range)


class LegendBar(QWidget):
    """Its first row is only for the mouse, since the View menu has the same commands."""

    def __init__(self, context: AppContext, timeline: Timeline) -> None:
        super().__init__()
        self._document, self._timeline = context.document, timeline
        self._legend_state: object = None
        self._scale_state: object = None
        actions = [
            context.actions[f"layer_{layer}"] for layer in LAYER_SPECS if layer != Layer.ANSWERS
        ]
        self.layer_button = MenuButton("What the colours show", actions)
        self.legend = _Legend(timeline)
        slider = self.contrast_slider = QSlider(Qt.Orientation.Horizontal)
        set_accessible_text(slider, "Contrast", "Contrast: the range of levels that shows")
        # The value is the level of the background in dB, so that contrast rises to the right.
        slider.setRange(-MAX_DYNAMIC_RANGE, -MIN_DYNAMIC_RANGE)
        slider.setPageStep(DYNAMIC_RANGE_STEP)
        slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        slider.setFixedWidth(70)
        slider.valueChanged.connect(lambda value: timeline.display.set_dynamic_range(-value))
        self._icon_label = create_label()
        row = create_row(
            self.layer_button, (self.legend, 1), self._icon_label, slider, _LevelScale(timeline)
        )
        row.insertSpacing(1, 8)
        row.setContentsMargins(0, 0, 6, 0)
        self.brush_bar = BrushBar(context)
        self.ideal_mask_bar = IdealMaskBar(context, timeline)
        column = create_column(row, self.ideal_mask_bar, self.brush_bar)
        column.setSpacing(0)
        self.setLayout(column)
        self.ideal_mask_bar.refresh()
        timeline.scene_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        scene, document, size = self._timeline.scene, self._document, self.fontMetrics().height()
        prefix = "Result A: " if document.is_showing_reference else "Result B: "
        title = prefix * bool(document.reference_result) + LAYER_SPECS[scene.options.layer].title
        self.layer_button.set_title(title)
        legend_state = list_legend_entries(scene, self.fontMetrics()), size
        if legend_state != self._legend_state:
            self._legend_state = legend_state
            self.legend.fit_height()
            self.legend.update()
        if (scale_state := (scene.scheme, scene.dynamic_range, size)) != self._scale_state:
            self._scale_state = scale_state
            self._icon_label.setPixmap(get_icon("contrast-circle").pixmap(size))
            with QSignalBlocker(self.contrast_slider):
                self.contrast_slider.setValue(-scene.dynamic_range)
            self.update()
