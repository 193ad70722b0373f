"""The warnings and errors on display. Each stays until its cause ends, or the user closes it."""

from enum import Enum, auto

from PySide6.QtCore import QObject, Signal

from cochannel_gui.errors import escape_undecodable
from cochannel_gui.ui.services.tasks import TaskId


class NoticeKind(Enum):
    """The causes of notices that do not come from a task."""

    DOCUMENT = auto()  # lasts until another document opens
    REFUSAL = auto()  # lasts until the next action
    TALKER_COUNT = auto()  # lasts while the result has that number of talkers


type NoticeCause = NoticeKind | TaskId


class NoticeList(QObject):
    """Notices in order of arrival, without duplicates."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._cause_by_text: dict[str, NoticeCause] = {}

    @property
    def texts(self) -> list[str]:
        """The notices, oldest first."""
        return list(self._cause_by_text)

    @property
    def causes(self) -> set[NoticeCause]:
        """The causes of all the notices."""
        return set(self._cause_by_text.values())

    def add_notice(self, text: str, cause: NoticeCause = NoticeKind.DOCUMENT) -> None:
        """Display `text` until `cause` is removed."""
        self._cause_by_text[escape_undecodable(text)] = cause
        self.changed.emit()

    def remove_notices(self, *causes: NoticeCause) -> None:
        """Remove the notices that have any of `causes`."""
        if self.causes.intersection(causes):
            self._cause_by_text = {
                text: cause for text, cause in self._cause_by_text.items() if cause not in causes
            }
            self.changed.emit()

    def clear(self) -> None:
        """Remove every notice."""
        self.remove_notices(*self.causes)
