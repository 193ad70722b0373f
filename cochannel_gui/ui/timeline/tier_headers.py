"""The tiers' names in the column of headers, and the scroll bar for tiers that do not fit."""

from typing import override

from PySide6.QtCore import QEvent, QRect, QSignalBlocker, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QScrollBar, QWidget

from cochannel_gui.palette import TALKER_COLORS
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.painter import ALIGN_LEFT, elide_line
from cochannel_gui.ui.timeline.widget import Timeline
from cochannel_gui.ui.widgets.controls import set_accessible_text
from cochannel_gui.ui.widgets.plain_tooltip import show_plain_tooltip

STRIPE_PIXELS = 3
TEXT_INDENT_PIXELS = 8
_CONTEXT_MENU_SECTIONS = (
    "add_label edit_label delete_label",
    "new_tier edit_tier tier_up tier_down delete_tier",
)


class TierHeaders(QWidget):
    """Covers the header of the annotations lane. `parent` shares the timeline's y coordinates."""

    def __init__(self, context: AppContext, timeline: Timeline, parent: QWidget) -> None:
        super().__init__(parent)
        self._context, self._timeline, self._state = context, timeline, timeline.tier_state
        self.context_menu = context.actions.create_menu(self, _CONTEXT_MENU_SECTIONS)
        self.scroll_bar = set_accessible_text(QScrollBar(timeline), "Scroll the tiers")
        self.scroll_bar.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.scroll_bar.valueChanged.connect(self._state.scroll_to)
        timeline.scene_changed.connect(self._update_scroll_bar)
        self._state.selection_changed.connect(self._reveal_active_tier)
        self._update_scroll_bar()

    def _update_scroll_bar(self) -> None:
        geometry, bar = self._timeline.timeline_geometry, self.scroll_bar
        row_count = len(geometry.tier_rects)
        with QSignalBlocker(bar):
            bar.setRange(0, len(self._state.tiers) - row_count if row_count else 0)
            bar.setPageStep(row_count)
            bar.setValue(min(geometry.tier_rects, default=0))
        bar.setVisible(bar.maximum() > 0)
        if rect := geometry.lane_rects.get(Lane.ANNOTATIONS):
            bar.setGeometry(0, round(rect.top()), bar.sizeHint().width(), round(rect.height()))
        self.update()

    def _reveal_active_tier(self) -> None:
        bar, index = self.scroll_bar, self._state.active_index
        bar.setValue(min(max(bar.value(), index - bar.pageStep() + 1), index))
        self.update()

    def _find_tier_index(self, y: float) -> int | None:
        return self._timeline.timeline_geometry.find_tier_index(self.y() + y)

    @override
    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            index = self._find_tier_index(event.y())
            show_plain_tooltip(event, "" if index is None else self._state.tiers[index].name)
            return True
        return super().event(event)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._find_tier_index(event.position().y())
        self._timeline.setFocus()  # which closes the label editor
        if index is not None:
            self._state.activate_tier(index)

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        self._context.actions["edit_tier"].trigger()

    @override
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.context_menu.popup(event.globalPos())

    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.scroll_bar, event)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        palette, metrics = self.palette(), self.fontMetrics()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), palette.window())
            for index, row in self._timeline.timeline_geometry.tier_rects.items():
                tier, is_active = self._state.tiers[index], index == self._state.active_index
                rect = QRect(0, round(row.top()) - self.y(), self.width(), round(row.height()))
                painter.fillRect(rect, palette.mid() if is_active else palette.alternateBase())
                if tier.talker_index is not None:
                    color = QColor(TALKER_COLORS[tier.talker_index])
                    painter.fillRect(0, rect.top(), STRIPE_PIXELS, rect.height(), color)
                button_width = 0 if rect.top() else metrics.height()  # it hides the lane
                rect.adjust(TEXT_INDENT_PIXELS, 0, -button_width, 0)
                painter.setPen(palette.text().color())
                painter.drawText(rect, ALIGN_LEFT, elide_line(metrics, tier.name, rect.width()))
