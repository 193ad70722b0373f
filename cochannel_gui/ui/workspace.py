"""The timeline and the panels of an open recording, in a layout or a lesson."""

from collections.abc import Callable
from functools import cached_property
from typing import override

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.docking.arrangements import (
    EXERCISE_ARRANGEMENT,
    LAYOUT_ARRANGEMENTS,
    TOUR_ARRANGEMENT,
    Arrangement,
    LayoutName,
)
from cochannel_gui.ui.docking.dock_host import DockHost
from cochannel_gui.ui.models.view_state import Layer
from cochannel_gui.ui.panels.auditory_panel import AuditoryPanel
from cochannel_gui.ui.panels.exercise_panel import ExercisePanel
from cochannel_gui.ui.panels.feature_scatter_panel import FeatureScatterPanel
from cochannel_gui.ui.panels.inspector_panel import InspectorPanel
from cochannel_gui.ui.panels.item_table import ItemTable
from cochannel_gui.ui.panels.objective_panel import ObjectivePanel
from cochannel_gui.ui.panels.panel_id import PanelId
from cochannel_gui.ui.panels.population_panel import PopulationPanel
from cochannel_gui.ui.panels.search_panel import SearchPanel
from cochannel_gui.ui.panels.settings_panel import SettingsPanel
from cochannel_gui.ui.panels.sweep_panel import SweepPanel
from cochannel_gui.ui.panels.talkers_panel import TalkersPanel
from cochannel_gui.ui.panels.tour_panel import TourPanel
from cochannel_gui.ui.panels.tour_steps import TourPlot, TourStep
from cochannel_gui.ui.panels.turns_panel import TurnsPanel
from cochannel_gui.ui.services import preferences
from cochannel_gui.ui.services.preferences import StoredLayout
from cochannel_gui.ui.timeline.timeline_area import TimelineArea
from cochannel_gui.ui.timeline.widget import Timeline


class Workspace(DockHost):
    """Each panel is built on first use. A lesson's arrangement is never stored."""

    items_chosen = Signal()  # in the table

    def __init__(
        self, context: AppContext, timeline: Timeline, get_batch_panel: Callable[[], QWidget]
    ) -> None:
        super().__init__(
            {
                PanelId.TALKERS: lambda: self.talkers_panel,
                PanelId.TURNS: lambda: self.turns_panel,
                PanelId.INSPECTOR: lambda: self.inspector_panel,
                PanelId.STREAMS: lambda: self.item_table,
                PanelId.SETTINGS: lambda: self.settings_panel,
                PanelId.SEARCH: lambda: self.search_panel,
                PanelId.POPULATION: lambda: self.population_panel,
                PanelId.OBJECTIVE: lambda: self.objective_panel,
                PanelId.VOICES: lambda: self.scatter_panel,
                PanelId.SWEEP: lambda: self.sweep_panel,
                PanelId.AUDITORY: lambda: self.auditory_panel,
                PanelId.BATCH: get_batch_panel,
                PanelId.TOUR: lambda: self.tour_panel,
                PanelId.EXERCISE: lambda: self.exercise_panel,
            }
        )
        self._context, self._timeline = context, timeline
        name = preferences.get_layout_name()
        self.layout_name = LayoutName(name) if name in LayoutName else LayoutName.INSPECT
        self.lesson: PanelId | None = None  # the panel of the tour or the exercise in progress

    @override
    def showEvent(self, event: QShowEvent) -> None:
        """Stored sizes can be restored only once the workspace has its own size."""
        if self.arrangement is None:
            self._restore_layout()

    def _reset_lanes(self, arrangement: Arrangement) -> None:
        self._context.view.show_talker_lanes(True)
        self._context.lanes.reset_lanes(arrangement.lanes)

    def _restore_layout(self) -> None:
        arrangement = LAYOUT_ARRANGEMENTS[self.layout_name]
        stored = preferences.get_stored_layout(self.layout_name)
        self._reset_lanes(arrangement)
        self._context.lanes.restore_state(stored.lane_state)
        is_batch_open = not self.docks[PanelId.BATCH].isHidden()
        self.arrange_docks(arrangement, stored.dock_state, stored.has_custom_sizes)
        if is_batch_open:
            self.show_panel(PanelId.BATCH)

    def _apply_arrangement(self, arrangement: Arrangement) -> None:
        self.arrange_docks(arrangement)
        self._reset_lanes(arrangement)
        self.focus_timeline()

    def save_layout(self) -> None:
        """Store the current layout's docks and lanes. During a lesson they are stored already."""
        if self.lesson is not None:
            return
        batch_dock = self.docks[PanelId.BATCH]
        is_batch_open = not batch_dock.isHidden()
        batch_dock.hide()  # its results do not outlast the run
        stored = StoredLayout(
            self.saveState(), self.has_custom_sizes, self._context.lanes.save_state()
        )
        preferences.set_stored_layout(self.layout_name, stored)
        batch_dock.setVisible(is_batch_open)

    def choose_layout(self, name: LayoutName) -> None:
        """End any lesson, and switch to the layout `name` as the user last left it."""
        self.end_lesson()
        self.save_layout()
        self.layout_name = name
        preferences.set_layout_name(name)
        self._restore_layout()
        self.focus_timeline()

    def reset_layout(self) -> None:
        """Discard the user's changes to the current layout."""
        self._apply_arrangement(LAYOUT_ARRANGEMENTS[self.layout_name])

    def focus_timeline(self) -> None:
        """Give the timeline the focus, even if a floating panel has it."""
        if any(dock.isFloating() and dock.isActiveWindow() for dock in self.docks.values()):
            self.activateWindow()
        self._timeline.setFocus()

    def toggle_timeline_focus(self) -> None:
        """Focus the timeline or, if it has the focus, the table or else the first panel."""
        if not self._timeline.hasFocus():
            self.focus_timeline()
        elif self.docks[PanelId.STREAMS].is_in_front:
            self.focus_panel(PanelId.STREAMS)
        elif any(dock.is_in_front for dock in self.docks.values()):
            self.focus_adjacent_panel(1)
        else:
            self.focusNextChild()

    def close_focused_panel(self) -> None:
        """Close the panel that has the focus. Closing a lesson's panel ends the lesson."""
        dock = self.get_focused_dock()
        self.focus_timeline()
        if self.lesson and dock is self.docks[self.lesson]:
            self.end_lesson()
        else:
            dock.close()

    def float_focused_panel(self) -> None:
        """Float or dock the panel that has the focus."""
        dock = self.get_focused_dock()
        dock.toggle_floating()
        dock.focus_panel()

    def _start_lesson(self, panel_id: PanelId, arrangement: Arrangement) -> None:
        self.end_lesson()
        self.save_layout()
        self.lesson = panel_id
        self._apply_arrangement(arrangement)

    def start_tour(self) -> None:
        """Show the tour beside the timeline."""
        self._start_lesson(PanelId.TOUR, TOUR_ARRANGEMENT)
        self.tour_panel.start_tour()

    def _show_step_panels(self, step: TourStep) -> None:
        self.show_only_panels({PanelId.TOUR, *step.panels})
        if PanelId.SWEEP in step.panels:
            self.sweep_panel.view_box.setCurrentIndex(0)  # the map
        if step.plot:
            panel = self.auditory_panel
            plots = {
                TourPlot.FILTER: panel.filter_plot,
                TourPlot.CORRELOGRAM: panel.correlogram_plot,
                TourPlot.CEPSTRUM: panel.gfcc_plot,
            }
            panel.plot_buttons[plots[step.plot]].setChecked(True)

    def start_exercise(self) -> None:
        """Show the exercise in place of the panels, which would reveal the answers."""
        answers = self._context.view.exercise_answers
        if answers and not answers.is_checked:  # a restart would discard them
            return
        self._start_lesson(PanelId.EXERCISE, EXERCISE_ARRANGEMENT)
        self.exercise_panel.start_exercise()

    def end_lesson(self) -> None:
        """End any tour or exercise, and restore the layout and the normal view."""
        if self.lesson is None:
            return
        if self.lesson == PanelId.TOUR:
            self.tour_panel.end_tour()
        self.lesson = None
        view = self._context.view
        view.set_exercise_answers(None)
        view.set_channel(None)
        view.set_layer(Layer.TALKERS)
        self._context.reset_stage()
        view.show_segments(False)
        self._restore_layout()
        self.focus_timeline()

    @cached_property
    def timeline_area(self) -> TimelineArea:
        """The central widget. Unlike the workspace itself, it needs an open document."""
        return TimelineArea(self._context, self._timeline)

    @cached_property
    def item_table(self) -> ItemTable:
        """The Streams panel."""
        table = ItemTable(self._context)
        table.items_chosen.connect(self.items_chosen)
        return table

    @cached_property
    def talkers_panel(self) -> TalkersPanel:
        """The Talkers panel."""
        return TalkersPanel(self._context)

    @cached_property
    def turns_panel(self) -> TurnsPanel:
        """The Turns panel."""
        return TurnsPanel(self._context)

    @cached_property
    def inspector_panel(self) -> InspectorPanel:
        """The Inspector panel."""
        return InspectorPanel(self._context)

    @cached_property
    def settings_panel(self) -> SettingsPanel:
        """The Settings panel."""
        return SettingsPanel(self._context)

    @cached_property
    def search_panel(self) -> SearchPanel:
        """The Search panel."""
        return SearchPanel(self._context)

    @cached_property
    def population_panel(self) -> PopulationPanel:
        """The Population panel."""
        return PopulationPanel(self._context)

    @cached_property
    def objective_panel(self) -> ObjectivePanel:
        """The Objective panel."""
        return ObjectivePanel(self._context)

    @cached_property
    def scatter_panel(self) -> FeatureScatterPanel:
        """The Voices panel."""
        return FeatureScatterPanel(self._context)

    @cached_property
    def sweep_panel(self) -> SweepPanel:
        """The Sweep panel."""
        return SweepPanel(self._context)

    @cached_property
    def auditory_panel(self) -> AuditoryPanel:
        """The Ear panel."""
        return AuditoryPanel(self._context)

    @cached_property
    def tour_panel(self) -> TourPanel:
        """The tour's panel."""
        panel = TourPanel(self._context)
        panel.exit_requested.connect(self.end_lesson)
        panel.range_requested.connect(self._timeline.show_range)
        panel.step_started.connect(self._show_step_panels)
        return panel

    @cached_property
    def exercise_panel(self) -> ExercisePanel:
        """The exercise's panel."""
        panel = ExercisePanel(self._context)
        panel.exit_requested.connect(self.end_lesson)
        panel.range_requested.connect(self._timeline.show_range)
        return panel
