"""Shows the population of the replayed search, and its diversity over the generations."""

from typing import override

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from cochannel_gui.palette import TALKER_COLORS
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.widgets.base_panel import Panel
from cochannel_gui.ui.widgets.controls import create_label, set_accessible_text
from cochannel_gui.ui.widgets.layouts import create_column, create_row
from cochannel_gui.ui.widgets.plots import ImagePlot, Plot


class PopulationPanel(Panel):
    """A view of `AppContext.search_replay`, with a slider that goes back to any generation."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context.search_replay.changed)
        self._replay, self._document = context.search_replay, context.document
        tooltip = "Each row is one grouping, the fittest on top; the colour is each stream's talker"
        self.population_plot = ImagePlot("Stream", "Fitness rank", tooltip)
        self.population_plot.plot_item.invertY()
        tooltip = "The share of streams on which two members disagree"
        self.diversity_plot = Plot("Generation", "Diversity", tooltip)
        self.diversity_plot.plot_item.setYRange(0, 0.5)
        self.diversity_curve = self.diversity_plot.add_curve()
        self.latest_point = self.diversity_plot.add_points(7)
        self.generation_slider = QSlider(Qt.Orientation.Horizontal)
        self.generation_slider.setMinimum(1)
        self.generation_slider.setPageStep(1)
        tooltip = "Go back to a generation, to see and hear its best grouping"
        set_accessible_text(self.generation_slider, "Generation", tooltip)
        self.generation_slider.valueChanged.connect(self._replay.seek_generation)
        plots = create_row((self.population_plot, 4), (self.diversity_plot, 3))
        slider_row = create_row(
            create_label("Generation", word_wrap=False), (self.generation_slider, 1)
        )
        self.setLayout(create_column((plots, 1), slider_row, margin=5))

    @override
    def refresh(self) -> None:
        generations, number = self._replay.generations, self._replay.generation_number
        self.generation_slider.setEnabled(not self._document.is_showing_reference)
        with QSignalBlocker(self.generation_slider):
            self.generation_slider.setMaximum(max(len(generations), 1))
            self.generation_slider.setValue(number)
        values = generations[number - 1].population.T.astype(float) if number else None
        self.population_plot.show_values(values, TALKER_COLORS)
        numbers = np.arange(1, number + 1)
        diversities = [generation.diversity for generation in generations[:number]]
        self.diversity_curve.setData(numbers, np.array(diversities))
        self.latest_point.setData(numbers[-1:], diversities[-1:])
        self.diversity_plot.plot_item.setXRange(1, max(len(generations), 2))
