"""Widgets that do their work only while they are visible."""

from typing import override

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from cochannel_gui.ui.services.tasks import pause_workers

# Longer than one section's search, which a refresh would pause, and whose result outdates it.
_REFRESH_DELAY_MILLISECONDS = 40


class Panel(QWidget):
    """Calls `refresh` once after a burst of any of `signals`, and only while visible."""

    def __init__(self, *signals: SignalInstance) -> None:
        super().__init__()
        self.refresh_timer = QTimer(self, singleShot=True, interval=_REFRESH_DELAY_MILLISECONDS)
        self.refresh_timer.timeout.connect(self._refresh_if_visible)
        for signal in signals:
            signal.connect(self.schedule_refresh)

    def schedule_refresh(self) -> None:
        """Refresh soon, unless that is already scheduled."""
        if not self.refresh_timer.isActive():
            self.refresh_timer.start()

    def _refresh_if_visible(self) -> None:
        if self.isVisible():
            with pause_workers():
                self.refresh()

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self.schedule_refresh()

    def refresh(self) -> None:
        """Update the child widgets from the models."""
        raise NotImplementedError


class ResponsivePanel(Panel):
    """Its box layout is a row in a wide dock, and otherwise a column."""

    min_row_aspect_ratio = 1.9  # the dock's width over its height

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        # The viewport's size is used, since the panel's own depends on the direction.
        box, viewport = self.layout(), self.parentWidget()
        if isinstance(box, QBoxLayout) and viewport:
            is_row = viewport.width() > self.min_row_aspect_ratio * viewport.height()
            box.setDirection(box.Direction.LeftToRight if is_row else box.Direction.TopToBottom)
