"""The column of headers to the left of the lanes."""

from typing import override

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton, QWidget

from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.display_state import AXIS_NAMES
from cochannel_gui.ui.timeline.painter import ALIGN_LEFT
from cochannel_gui.ui.timeline.scene import get_lane_color, get_lane_title
from cochannel_gui.ui.timeline.spectrogram import FrequencyView
from cochannel_gui.ui.timeline.tier_headers import STRIPE_PIXELS, TEXT_INDENT_PIXELS, TierHeaders
from cochannel_gui.ui.timeline.widget import Timeline
from cochannel_gui.ui.widgets.icons import get_icon
from cochannel_gui.ui.widgets.menu_button import MenuButton

_ICON_BY_AXIS_ACTION = {"zoom_in": "plus", "zoom_out": "minus", "fit": "arrow-expand-vertical"}


def _create_icon_button(action: QAction, icon_name: str, parent: QWidget) -> QToolButton:
    """The button is only for the mouse, since `action` is also in a menu."""
    button = QToolButton(parent, autoRaise=True)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    button.setIcon(get_icon(icon_name))
    button.setAccessibleName(action.toolTip())
    button.setToolTip(action.toolTip())
    button.clicked.connect(action.trigger)
    return button


class LaneHeaders(QWidget):
    """Shows each lane's name and unit, with buttons that hide it and zoom its axis."""

    def __init__(self, context: AppContext, timeline: Timeline) -> None:
        super().__init__()
        self._timeline, actions = timeline, context.actions
        self._layout_key: object = None
        self.tier_headers = TierHeaders(context, timeline, self)
        self.hide_buttons = {
            lane: _create_icon_button(actions[f"lane_{lane}"], "close", self) for lane in Lane
        }
        self.axis_buttons = {
            (lane, name): _create_icon_button(actions[f"{axis_name}_{name}"], icon_name, self)
            for lane, axis_name in AXIS_NAMES.items()
            for name, icon_name in _ICON_BY_AXIS_ACTION.items()
        }
        view_actions = [actions[f"view_{view.name.lower()}"] for view in FrequencyView]
        self.view_button = MenuButton("Cochleagram or spectrogram", view_actions, self)
        for button in self.hide_buttons.values():
            button.setToolTip("Hide this lane")
        timeline.scene_changed.connect(self._arrange_buttons)
        self._arrange_buttons()

    @override
    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._arrange_buttons()

    def _get_header_rects(self) -> dict[Lane, QRect]:
        return {
            lane: QRect(0, round(rect.top()), self.width(), round(rect.height()))
            for lane, rect in self._timeline.timeline_geometry.lane_rects.items()
        }

    def _measure_width(self) -> int:
        """The longest title of `view_button` fits beside a button that hides the lane."""
        title_width = max(self.view_button.measure_width(view.title) for view in FrequencyView)
        return title_width + self.fontMetrics().height()

    def _arrange_buttons(self) -> None:
        scene, line_height = self._timeline.scene, self.fontMetrics().height()
        self.setFixedWidth(self._measure_width())
        rects, names, size = (
            self._get_header_rects(),
            scene.separation.talker_names,
            line_height + 5,
        )
        if self._layout_key == (key := (rects, names, scene.frequency_view, scene.scheme)):
            return
        self._layout_key = key
        button_rects: dict[QToolButton, QRect] = {}
        for lane, rect in rects.items():
            top_row = QRect(0, rect.top(), rect.width() - line_height, min(size, rect.height()))
            button_rects[self.hide_buttons[lane]] = QRect(
                top_row.right(), rect.top(), line_height, top_row.height()
            )
            self.hide_buttons[lane].setAccessibleName(f"Hide {get_lane_title(lane, names)}")
            if lane == Lane.COCHLEAGRAM:
                button_rects[self.view_button] = top_row
            if lane in AXIS_NAMES and rect.height() >= 2 * size:
                for index, name in enumerate(_ICON_BY_AXIS_ACTION):
                    button_rects[self.axis_buttons[lane, name]] = QRect(
                        STRIPE_PIXELS + index * size, rect.top() + size, size, size
                    )
        self.tier_headers.setGeometry(rects.get(Lane.ANNOTATIONS, QRect()))
        self.view_button.set_title(scene.frequency_view.title)
        for button in self.findChildren(QToolButton):
            button.setVisible(button in button_rects)
            button.setGeometry(button_rects.get(button, QRect()))
            button.setIconSize(QSize(line_height - 1, line_height - 1))
        self.update()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        scene, palette, metrics = self._timeline.scene, self.palette(), self.fontMetrics()
        row_height = metrics.height() + 5
        with QPainter(self) as painter:
            painter.setPen(palette.placeholderText().color())
            title_rect = self.rect().adjusted(
                TEXT_INDENT_PIXELS, self.height() - row_height + 3, 0, 0
            )
            painter.drawText(title_rect, ALIGN_LEFT, "Time (s)")
            for lane, rect in self._get_header_rects().items():
                painter.fillRect(rect, palette.alternateBase())
                if color := get_lane_color(lane):
                    painter.fillRect(0, rect.top(), STRIPE_PIXELS, rect.height(), QColor(color))
                row = rect.adjusted(TEXT_INDENT_PIXELS, 0, -metrics.height(), 0)
                row.setHeight(min(row_height, rect.height()))
                if lane not in (Lane.COCHLEAGRAM, Lane.ANNOTATIONS):  # child widgets name those
                    name, mode = scene.get_lane_name(lane), Qt.TextElideMode.ElideRight
                    painter.setPen(palette.text().color())
                    painter.drawText(row, ALIGN_LEFT, metrics.elidedText(name, mode, row.width()))
                if lane in scene.axes and rect.height() >= 2 * row_height:
                    painter.setPen(palette.placeholderText().color())
                    alignment = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                    unit_rect = QRect(0, rect.top() + row_height, rect.width() - 4, row_height)
                    painter.drawText(unit_rect, alignment, "Hz")
