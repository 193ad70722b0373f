"""Messages and progress that never block the window."""

from collections.abc import Callable, Sequence
from typing import override

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from cochannel_gui.ui.services.tasks import Task, TaskManager
from cochannel_gui.ui.widgets.card_button import get_accent_color
from cochannel_gui.ui.widgets.controls import (
    create_label,
    create_transient_button,
    set_accessible_text,
)
from cochannel_gui.ui.widgets.layouts import create_row

_BAR_WIDTH = 5


class Banner(QFrame):
    """A strip of text with buttons, hidden while it has no message."""

    def __init__(self) -> None:
        super().__init__()
        self.label = create_label()
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setAccessibleName("Message")
        self.close_button = create_transient_button("Close", "Hide this message", self.hide)
        self._row = create_row((self.label, 1), self.close_button, margin=6)
        self._row.insertSpacing(0, 2 * _BAR_WIDTH)
        self.setLayout(self._row)
        self.hide()

    def show_messages(self, messages: Sequence[str]) -> None:
        """Show `messages`, one to a line, or hide the banner if there are none."""
        self.label.setText("\n".join("• " * (len(messages) > 1) + text for text in messages))
        self.setVisible(bool(messages))

    def add_button(self, text: str, tooltip: str, on_click: Callable[[], object]) -> None:
        """Add a button before Close, which also hides the banner."""
        button = create_transient_button(text, tooltip, self.hide)
        button.clicked.connect(lambda: on_click())
        self._row.insertWidget(self._row.count() - 1, button)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        """The colors are neutral, since each hue has a meaning in the plots."""
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), get_accent_color(self.palette(), 0.2))
            painter.fillRect(0, 0, _BAR_WIDTH, self.height(), self.palette().accent())


class ProgressIndicator(QWidget):
    """Shows the newest task that has a title, with a button that cancels it."""

    def __init__(self, tasks: TaskManager) -> None:
        super().__init__()
        self._tasks = tasks
        self._task: Task | None = None
        self.title_label = create_label(word_wrap=False)
        self.progress_bar = set_accessible_text(QProgressBar(textVisible=False), "Progress")
        self.progress_bar.setMaximumSize(180, 12)
        self.cancel_button = create_transient_button("Cancel", "Stop this work", self._cancel_task)
        self.setLayout(create_row(self.title_label, self.progress_bar, self.cancel_button))
        self.setContentsMargins(12, 0, 0, 0)  # the status message is cut off at this edge
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._update_progress)
        tasks.changed.connect(self._update_task)
        self.hide()

    def _cancel_task(self) -> None:
        if self._task:
            self._tasks.cancel(self._task.task_id)

    def _update_task(self) -> None:
        titled_tasks = [task for task in self._tasks.running_tasks if task.title]
        self._task = titled_tasks[-1] if titled_tasks else None
        self.setVisible(self._task is not None)
        if self._task is None:
            self._timer.stop()
            return
        self.title_label.setText(self._task.title)
        self.progress_bar.setRange(0, 100 if self._task.progress else 0)
        if not self._timer.isActive():
            self._timer.start()

    def _update_progress(self) -> None:
        """Setting the value repaints the window synchronously, so only the timer does it."""
        self._update_task()
        if self._task:
            self.progress_bar.setValue(round(100 * self._task.progress))
