"""The brush's controls, which show only while it is on."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QWidget

from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.brush import BRUSH_ACTION_NAMES, DIAMETERS
from cochannel_gui.ui.widgets.controls import create_caption, set_accessible_text
from cochannel_gui.ui.widgets.layouts import allow_clipping, create_row
from cochannel_gui.ui.widgets.segmented_control import SegmentedControl
from cochannel_gui.ui.widgets.value_slider import ValueSlider

_HINT = "Drag on a cochleagram to paint. Shift+drag selects time, and Esc leaves."


class BrushBar(QWidget):
    """Its controls are only for the mouse, since Edit > Brush has the same commands."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._view, self._brush = context.view, context.brush
        actions = [context.actions[name] for name in BRUSH_ACTION_NAMES.values()]
        slider = self.size_slider = ValueSlider(DIAMETERS)
        set_accessible_text(slider, "Brush size", "Brush size ({ and })")
        slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        slider.setFixedWidth(90)
        slider.value_chosen.connect(lambda pixels: context.brush.set_diameter(round(pixels)))
        row = create_row(
            create_caption("Brush"),
            SegmentedControl("Paint for", actions),
            create_caption("Size"),
            slider,
            (allow_clipping(create_caption(_HINT)), 1),
        )
        row.setContentsMargins(2, 0, 0, 3)
        self.setLayout(row)
        self.hide()
        context.view.changed.connect(self._refresh)
        context.brush.changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.setVisible(self._view.is_painting)
        with QSignalBlocker(self.size_slider):
            self.size_slider.show_nearest_value(self._brush.diameter)
