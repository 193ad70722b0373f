"""The timeline with its overview, legend and headers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.annotation_mouse_handler import AnnotationMouseHandler
from cochannel_gui.ui.timeline.lane_headers import LaneHeaders
from cochannel_gui.ui.timeline.lane_mouse_handler import LaneMouseHandler
from cochannel_gui.ui.timeline.legend_bar import LegendBar
from cochannel_gui.ui.timeline.overview import Overview
from cochannel_gui.ui.timeline.widget import Timeline
from cochannel_gui.ui.widgets.menu_button import MenuButton

_CONTEXT_MENU_SECTIONS = (
    "hear_alone hear_in_context move lock split discard octave_up octave_down swap",
    "give_items_1 give_items_2",
    "give_time_1 give_time_2 not_speech clear_corrections paint_time",
)


class TimelineArea(QWidget):
    """The center of the workspace."""

    def __init__(self, context: AppContext, timeline: Timeline) -> None:
        super().__init__()
        self.overview = Overview(context, timeline)
        self.legend_bar = LegendBar(context, timeline)
        self.headers = LaneHeaders(context, timeline)
        lane_actions = [context.actions[f"lane_{lane}"] for lane in Lane]
        self.lanes_button = MenuButton("Show or hide lanes", lane_actions)
        self.lanes_button.set_title("Lanes")
        AnnotationMouseHandler(context, timeline, self.headers.tier_headers.context_menu)
        LaneMouseHandler(context, timeline, self.headers)
        self.context_menu = context.actions.create_menu(self, _CONTEXT_MENU_SECTIONS)
        timeline.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        timeline.customContextMenuRequested.connect(
            lambda point: self.context_menu.popup(timeline.mapToGlobal(point))
        )
        grid = QGridLayout(self)
        grid.setContentsMargins(4, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self.lanes_button, 0, 0)
        grid.addWidget(self.overview, 0, 1)
        grid.addWidget(self.legend_bar, 1, 0, 1, 2)
        grid.addWidget(self.headers, 2, 0)
        grid.addWidget(timeline, 2, 1)
        grid.setRowStretch(2, 1)
        grid.setColumnStretch(1, 1)
