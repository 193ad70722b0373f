"""The cue laboratory: a second window, with its own document, timeline and Ear panel."""

from functools import partial
from typing import override

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLayout, QMainWindow, QSplitter, QStackedWidget, QWidget

from cochannel_gui.stimuli.synthesis import DURATION_SECONDS
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.laboratory.context_link import link_contexts
from cochannel_gui.ui.laboratory.demonstration_page import DemonstrationPage
from cochannel_gui.ui.laboratory.stimulus_model import StimulusModel
from cochannel_gui.ui.menus.action_icons import set_toggle_icon
from cochannel_gui.ui.menus.play import add_volume_actions
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.models.view_state import Layer
from cochannel_gui.ui.panels.auditory_panel import AuditoryPanel
from cochannel_gui.ui.panels.notice_banner import create_notice_banner
from cochannel_gui.ui.panels.transport_controls import VolumeSlider
from cochannel_gui.ui.timeline.axis import HertzRange
from cochannel_gui.ui.timeline.display_state import DisplayState
from cochannel_gui.ui.timeline.mouse_handler import MouseHandler
from cochannel_gui.ui.timeline.widget import Timeline
from cochannel_gui.ui.widgets.controls import create_action_button, create_caption
from cochannel_gui.ui.widgets.layouts import (
    allow_clipping,
    create_column,
    create_row,
    wrap_in_scroll_area,
    wrap_layout,
)
from cochannel_gui.ui.widgets.segmented_control import SegmentedControl

_TEXT_WIDTH_IN_LINE_HEIGHTS = 23
_MAX_TEXT_WIDTH_FRACTION = 0.36
_CURSOR_STEP_SECONDS = 0.05
_TIMELINE_CAPTION = "Waveform and cochleagram: frequency (Hz) against time (s)"


def _zoom_to_frequencies(display: DisplayState, hertz_range: HertzRange) -> None:
    display.reset_axis(Lane.COCHLEAGRAM)
    low, high = map(display.get_axes()[Lane.COCHLEAGRAM].hertz_to_fraction, hertz_range)
    display.zoom_axis(Lane.COCHLEAGRAM, high - low, low / (1 - high + low))


class LaboratoryWindow(QMainWindow):
    """It shares only the appearance, the volume and the sound device with `main_context`."""

    def __init__(self, main_context: AppContext) -> None:
        super().__init__()
        context = self.context = AppContext(self)
        context.view.set_layer(Layer.ENERGY)
        context.view.set_looping(True)
        context.lanes.reset_lanes((Lane.WAVEFORM, Lane.COCHLEAGRAM))
        link_contexts(main_context, context)
        self._starts_on_change = True  # until the user first starts or stops the sound
        self.timeline = Timeline(context)
        self.timeline.setAccessibleName(_TIMELINE_CAPTION)
        self.timeline.setMinimumHeight(self.timeline.minimumHeight() // 2)  # it has few lanes
        self.model = StimulusModel(context.document)
        self.auditory_panel = AuditoryPanel(context, has_cepstrum=False)
        self.pages = QStackedWidget()
        for demonstration in self.model.demonstrations:
            page = DemonstrationPage(demonstration)
            page.value_chosen.connect(self._on_value_chosen)
            self.pages.addWidget(page)
        self.notice_banner = create_notice_banner(context.notices)
        self._add_menus(main_context)
        self.setCentralWidget(wrap_layout(self._create_layout()))
        self.setWindowTitle("Cue laboratory – cochannel-gui")
        self.model.changed.connect(self._show_stimulus)
        self.model.demonstration_changed.connect(self._show_demonstration)
        self._show_stimulus()
        self._show_demonstration()

    @property
    def page(self) -> DemonstrationPage:
        """The chosen demonstration's page."""
        page = self.pages.widget(self.model.demonstrations.index(self.model.demonstration))
        assert isinstance(page, DemonstrationPage)
        return page

    def _add_menus(self, main_context: AppContext) -> None:
        context, model, add_action = self.context, self.model, self.context.actions.add_action
        menu = self.menuBar().addMenu("&Laboratory")
        for number, demonstration in enumerate(model.demonstrations, 1):
            add_action(
                menu,
                demonstration.name,
                demonstration.title,
                str(number),
                partial(model.choose_demonstration, demonstration),
                is_checked=partial(lambda entry: model.demonstration is entry, demonstration),
            )
        menu.addSeparator()
        add_action(menu, "reset", "Reset the sliders", "R", model.reset_values, short_text="Reset")
        add_action(menu, "close", "Close the laboratory", "Ctrl+W Esc", self.close)
        menu.addAction(main_context.actions["quit"])
        menu = self.menuBar().addMenu("&Play")
        add_action(
            menu,
            "play",
            "Play or stop",
            "Space",
            self._toggle_playback,
            is_checked=lambda: context.player.is_playing,
            short_text="Play",
        )
        add_volume_actions(menu, context)
        menu = self.menuBar().addMenu("&View")
        for name, text, key, step in (
            ("cursor_back", "Cursor back", ",", -_CURSOR_STEP_SECONDS),
            ("cursor_forward", "Cursor on", ".", _CURSOR_STEP_SECONDS),
        ):
            add_action(menu, name, text, key, partial(self._move_cursor, step))
        menu.addSeparator()
        menu.addActions([main_context.actions[name] for name in ("dark", "presentation")])
        for name in ("play", "mute"):
            set_toggle_icon(context.actions, name)
        context.actions.refresh_states()

    def _create_plots(self) -> QWidget:
        readout_label = create_caption("")
        MouseHandler(self.context, self.timeline).readout_changed.connect(readout_label.setText)
        caption_row = create_row(
            (allow_clipping(create_caption(_TIMELINE_CAPTION)), 1), readout_label
        )
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(wrap_layout(create_column(caption_row, (self.timeline, 1))))
        splitter.addWidget(wrap_in_scroll_area(self.auditory_panel))
        splitter.setSizes([self.screen().size().height()] * 2)  # Qt scales them down equally
        return splitter

    def _create_layout(self) -> QLayout:
        actions = self.context.actions
        chooser = SegmentedControl(
            "Demonstration", [actions[entry.name] for entry in self.model.demonstrations]
        )
        self.buttons = {
            name: create_action_button(actions[name]) for name in ("play", "reset", "mute")
        }
        self.buttons["mute"].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        self.volume_slider = VolumeSlider(self.context)
        transport = create_row(
            (self.buttons["play"], 1),
            self.buttons["reset"],
            self.buttons["mute"],
            self.volume_slider,
        )
        self._side_column = wrap_layout(create_column(transport, (self.pages, 1)))
        row = create_row((self._create_plots(), 1), self._side_column)
        row.setSpacing(14)
        return create_column(self.notice_banner, create_row(chooser, None), (row, 1), margin=8)

    def _show_stimulus(self) -> None:
        self.page.show_values(self.model.values)
        fundamentals = self.model.stimulus.fundamentals_hertz
        self.auditory_panel.known_periods = [
            [1000 / hertz for hertz in fundamentals[index : index + 1]] for index in range(2)
        ]

    def _show_demonstration(self) -> None:
        demonstration, display = self.model.demonstration, self.timeline.display
        self.pages.setCurrentWidget(self.page)
        self.page.setFocus()
        display.set_dynamic_range(demonstration.dynamic_range)
        _zoom_to_frequencies(display, demonstration.hertz_range)
        self.timeline.show_range(0, DURATION_SECONDS)
        self.context.view.set_channel(None)
        had_time_range = self.context.selection.time_range is not None
        self.context.selection.set_cursor(demonstration.cursor_seconds)
        if had_time_range and self.context.player.is_playing:
            self._start_playback()

    def _move_cursor(self, step_seconds: float) -> None:
        self.context.selection.set_cursor(self.context.selection.cursor_seconds + step_seconds)

    def _start_playback(self) -> None:
        self.context.playback.play_source(
            self.context.selection.time_range or (0, DURATION_SECONDS)
        )

    def _toggle_playback(self) -> None:
        self._starts_on_change = False
        if self.context.player.is_playing:
            self.context.player.stop()
        else:
            self._start_playback()

    def _on_value_chosen(self, keyword: str, value: float) -> None:
        self.model.set_value(keyword, value)
        if self._starts_on_change:
            self._toggle_playback()

    @override
    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            width = _TEXT_WIDTH_IN_LINE_HEIGHTS * self.fontMetrics().height()
            self._side_column.setFixedWidth(
                min(width, int(_MAX_TEXT_WIDTH_FRACTION * self.width()))
            )
        return super().event(event)

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        self.context.player.stop()
