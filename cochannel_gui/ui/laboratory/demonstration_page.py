"""One demonstration's sliders and text."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLayout, QWidget

from cochannel_gui.stimuli.demonstrations import Demonstration, Parameter
from cochannel_gui.ui.widgets.controls import create_label, set_accessible_text
from cochannel_gui.ui.widgets.layouts import (
    create_column,
    create_row,
    wrap_in_scroll_area,
    wrap_layout,
)
from cochannel_gui.ui.widgets.text_labels import create_heading, create_hint
from cochannel_gui.ui.widgets.value_slider import ValueSlider


class DemonstrationPage(QWidget):
    """The text scrolls, and the sliders stay above it."""

    value_chosen = Signal(str, float)  # the parameter's keyword, and its value

    def __init__(self, demonstration: Demonstration) -> None:
        super().__init__()
        self._parameters = demonstration.parameters
        self.sliders = {entry.keyword: ValueSlider(entry.values) for entry in self._parameters}
        self.value_labels = {
            keyword: create_label(is_rich=True, word_wrap=False) for keyword in self.sliders
        }
        self.text_label = create_label(
            f"<p>{demonstration.text}</p><p><b>Listen:</b> {demonstration.listening_hint}</p>"
            f"<p><b>Look:</b> {demonstration.viewing_hint}</p>",
            is_rich=True,
        )
        self.source_labels = [create_hint(source) for source in demonstration.sources]
        for label in self.source_labels:
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        text_column = create_column(self.text_label, *self.source_labels, None)
        self.text_area = wrap_in_scroll_area(wrap_layout(text_column))
        self.text_area.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that the keys can scroll it
        self.text_area.setAccessibleName("Explanation")
        layout = create_column(
            create_heading(demonstration.title, "x-large"),
            *map(self._create_slider_layout, self._parameters),
            (self.text_area, 1),
        )
        for box in (layout, text_column):
            box.setSpacing(10)
        self.setLayout(layout)
        self.setFocusProxy(self.sliders[self._parameters[0].keyword])

    def _create_slider_layout(self, parameter: Parameter) -> QLayout:
        slider = set_accessible_text(self.sliders[parameter.keyword], parameter.title)
        slider.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        slider.value_chosen.connect(partial(self.value_chosen.emit, parameter.keyword))
        title_label = create_label(parameter.title, word_wrap=False)
        return create_column(
            create_row(title_label, None, self.value_labels[parameter.keyword]), slider
        )

    def show_values(self, values: dict[str, float]) -> None:
        """Show `values`, which are keyed by keyword, without emitting `value_chosen`."""
        for parameter in self._parameters:
            slider, value = self.sliders[parameter.keyword], values[parameter.keyword]
            with QSignalBlocker(slider):
                slider.setValue(parameter.values.index(value))
            text = parameter.format_value(value)
            slider.setAccessibleDescription(text)
            self.value_labels[parameter.keyword].setText(f"<b>{text}</b>")
