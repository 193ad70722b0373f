"""Saves the open project, and guards unsaved work when it is about to be closed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from cochannel_gui.core.separation import Separation
from cochannel_gui.errors import escape_undecodable
from cochannel_gui.io.file_identity import FileVersion, read_file_version
from cochannel_gui.io.project.reader import PROJECT_SUFFIX
from cochannel_gui.io.project.writer import save_project
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.dialogs.file_dialogs import choose_save_path
from cochannel_gui.ui.dialogs.questions import Button, ask_question
from cochannel_gui.ui.services.preferences import add_recent_file
from cochannel_gui.ui.services.tasks import Task, TaskKey

type Retry = Callable[[], object]
_PROJECT_EXPLANATION = "A project is a separate file. The original recording stays unchanged."


def _write_project(result: Separation, path: Path, task: Task) -> FileVersion | None:
    if result.is_complete:
        result = search_pending_sections(result, task.check_cancelled)
    save_project(result, path, check_cancelled=task.check_cancelled)
    return read_file_version(path)


class SaveController(QObject):
    """Whatever would close the document waits for a running save or edit."""

    about_to_save = Signal()  # just before the result is read from the document

    def __init__(self, context: AppContext, window: QWidget) -> None:
        super().__init__(window)
        self._context, self._window = context, window
        self._document, self._tasks = context.document, context.tasks
        self._retries: list[Retry] = []
        context.tasks.finished.connect(self._discard_retries_if_idle)

    def _discard_retries_if_idle(self) -> None:
        """A save that failed or was cancelled leaves the document open."""
        if not self._tasks.is_running(TaskKey.SAVE):
            self._retries.clear()

    def defer_until_saved(self, retry: Retry) -> bool:
        """Complete any edit. If a save is running, return True, and call `retry` if it succeeds."""
        self._tasks.wait_for_result(TaskKey.EDIT)
        is_saving = self._tasks.is_running(TaskKey.SAVE)
        if is_saving:
            self._retries.append(retry)
        return is_saving

    def confirm_close(self, retry: Retry) -> bool:
        """Whether the document may be closed now. If it is being saved first, `retry` follows."""
        self._context.input_finished.emit()
        if self.defer_until_saved(retry):
            return False
        if not self._document.is_modified:
            return True
        if path := self._document.project_path:
            question, save_text = f"Save your edits to the project {path.name}?", "&Save project"
        else:
            question = f"Save your work on {self._document.result.recording.name} as a project?"
            save_text = "&Save project…"
        text = f"{question}\n\n{_PROJECT_EXPLANATION}"
        buttons = {Button.Save: save_text, Button.Discard: "&Discard", Button.Cancel: "Cancel"}
        with self._tasks.hold_results(TaskKey.OPEN):
            answer = ask_question(self._window, text, buttons, Button.Save)
            if answer == Button.Save:
                self.save_document()
                self.defer_until_saved(retry)
        return answer == Button.Discard

    def _choose_path(self, must_ask: bool) -> Path | None:
        document = self._document
        path = None if must_ask else document.project_path
        if path and read_file_version(path) not in (None, document.project_version):
            text = f"The project {path.name} has changed on disk since you opened or saved it."
            buttons = {Button.Yes: "&Replace it", Button.No: "Save &as…", Button.Cancel: "Cancel"}
            answer = ask_question(self._window, text, buttons, Button.No)
            if answer != Button.No:
                return path if answer == Button.Yes else None
            path = None
        return path or choose_save_path(
            self._window, "Save the project", document.file_stem, {PROJECT_SUFFIX: "Project"}
        )

    def save_document(self, must_ask: bool = False) -> None:
        """Save in the background. With `must_ask`, ask for a path even if the project has one."""
        self._context.input_finished.emit()
        if self.defer_until_saved(partial(self.save_document, must_ask)):
            return
        with self._tasks.hold_results(TaskKey.OPEN):
            if path := self._choose_path(must_ask):
                self.about_to_save.emit()
                self._tasks.start(
                    TaskKey.SAVE,
                    partial(_write_project, self._document.persistent_result, path),
                    partial(self._on_saved, path, self._document.revision),
                    title="Saving",
                )

    def _on_saved(self, path: Path, revision: int, version: FileVersion | None) -> None:
        document = self._document
        retries, self._retries = self._retries, []
        document.project_path, document.project_version = path, version
        if document.revision == revision:
            document.undo_stack.setClean()
        document.changed.emit()
        add_recent_file(path)
        self._context.status_message.emit(escape_undecodable(f"Saved {path}"))
        for retry in retries:
            retry()
