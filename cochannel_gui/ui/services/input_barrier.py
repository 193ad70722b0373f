"""Keeps the user's input in order with a background task."""

from typing import override

from PySide6.QtCore import QCoreApplication, QEvent, QObject

from cochannel_gui.ui.services.tasks import TaskKey, TaskManager

# Events that can start a command or change the selection. Qt sends ShortcutOverride before it
# looks for an enabled action with that key.
_INPUT_EVENTS = {
    QEvent.Type.ShortcutOverride,
    QEvent.Type.KeyPress,
    QEvent.Type.InputMethod,
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseButtonDblClick,
    QEvent.Type.ContextMenu,
}


class InputBarrier(QObject):
    """Delivers the result of a running task of kind `key` before the next key press or click.

    Until such input arrives, the window paints, scrolls and plays as usual.
    """

    def __init__(self, tasks: TaskManager, key: TaskKey) -> None:
        super().__init__(tasks)
        self._tasks, self._key = tasks, key
        tasks.changed.connect(self._update_event_filter)

    def _update_event_filter(self) -> None:
        """A Python filter on the application slows every event, so it is removed when idle."""
        application = QCoreApplication.instance()
        assert application
        if self._tasks.is_running(self._key):
            application.installEventFilter(self)
        else:
            application.removeEventFilter(self)

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INPUT_EVENTS:
            self._tasks.wait_for_result(self._key)
        return False
