"""An approximation of a running edit's result, which the timeline draws until that arrives."""

from PySide6.QtCore import QObject, Signal

from cochannel_gui.core.separation import Separation
from cochannel_gui.edits.items import Item
from cochannel_gui.ui.models.document import Document
from cochannel_gui.ui.services.tasks import TaskId, TaskKey, TaskManager


class EditPreview(QObject):
    """It is outside the document, so that nothing plays, scores, saves or edits it."""

    changed = Signal()

    def __init__(self, document: Document, tasks: TaskManager) -> None:
        super().__init__(document)
        self._document = document
        self._result: Separation | None = None
        tasks.finished.connect(self._on_task_finished)

    @property
    def drawn_result(self) -> Separation:
        """The preview, or else the document's displayed result."""
        return self._result or self._document.displayed_result

    def find_drawn_items(self, items: tuple[Item, ...]) -> tuple[Item, ...]:
        """Convert `items` of the displayed result to those of `drawn_result`."""
        if not self._result:
            return items
        displayed_result = self._document.displayed_result
        matches = (item.find_matching_item(displayed_result, self._result) for item in items)
        return tuple(filter(None, matches))

    def set_result(self, result: Separation | None) -> None:
        """Draw `result` until the edit's task succeeds, fails or is cancelled."""
        self._result = result
        self.changed.emit()

    def _on_task_finished(self, task_id: TaskId) -> None:
        if task_id.key == TaskKey.EDIT and self._result:
            self.set_result(None)
