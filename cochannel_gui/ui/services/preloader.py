"""Spreads the work that follows the first paint over iterations of the event loop."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack

from PySide6.QtCore import QObject, QTimer

from cochannel_gui.ui.services.tasks import TaskKey, TaskManager

_START_DELAY_MILLISECONDS = 100  # so that the first paint precedes it
_STEP_INTERVAL_MILLISECONDS = 5


class Preloader(QObject):
    """Calls one of `steps` in each iteration of the event loop.

    A file that is read meanwhile opens afterwards, since opening would do all that work at once.
    """

    def __init__(self, tasks: TaskManager, steps: Iterable[Callable[[], object]]) -> None:
        super().__init__(tasks)
        self._steps = iter(steps)
        self._exit_stack = ExitStack()
        self._exit_stack.enter_context(tasks.hold_results(TaskKey.OPEN))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._run_next_step)
        self._timer.start(_START_DELAY_MILLISECONDS)

    def _run_next_step(self) -> None:
        if (step := next(self._steps, None)) is None:
            self._exit_stack.close()
            return
        try:
            step()
        finally:
            self._timer.start(_STEP_INTERVAL_MILLISECONDS)
