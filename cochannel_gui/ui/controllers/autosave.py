"""Keeps unsaved edits on disk, so that a crash loses only the last few seconds of them."""

import shutil
import threading
import uuid
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from cochannel_gui.core.separation import Separation
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.project.reader import load_project
from cochannel_gui.io.project.writer import save_project
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.services.tasks import TaskKey
from cochannel_gui.utils.cancellation import CancelCheck, never_cancel

AUTOSAVE_DELAY_SECONDS = 5
_BASE_FILE_NAME, _EDITS_FILE_NAME = "base.cochannel", "edits.cochannel"


def get_autosave_root() -> Path:
    """Return the directory that holds a subdirectory for each window's autosave."""
    location = QStandardPaths.StandardLocation.AppLocalDataLocation
    return Path(QStandardPaths.writableLocation(location)) / "recovery"


def _create_lock_file(directory: Path) -> QLockFile:
    lock_file = QLockFile(str(directory / "lock"))
    lock_file.setStaleLockTime(0)  # stale only once its process is gone
    return lock_file


def find_orphaned_autosaves() -> list[Path]:
    """Return the directories that crashed windows left, newest first."""
    paths = get_autosave_root().glob(f"*/{_BASE_FILE_NAME}")
    orphans = [path for path in paths if _create_lock_file(path.parent).tryLock(0)]
    return [path.parent for path in sorted(orphans, key=lambda path: -path.stat().st_mtime)]


def load_autosave(directory: Path, check_cancelled: CancelCheck) -> Separation:
    """Read the base project in `directory`, and apply any later edits to it."""
    base = load_project(directory / _BASE_FILE_NAME, check_cancelled=check_cancelled)
    edits_path = directory / _EDITS_FILE_NAME
    return load_project(edits_path, base, check_cancelled) if edits_path.exists() else base


def delete_autosave(directory: Path) -> None:
    """Delete `directory`, if it exists."""
    shutil.rmtree(directory, ignore_errors=True)


class _AutosaveStore:
    """One window's autosave directory. Its methods exclude each other across threads."""

    def __init__(self) -> None:
        self._directory = get_autosave_root() / uuid.uuid4().hex
        self._lock_file = _create_lock_file(self._directory)
        self._mutex = threading.Lock()

    def write_result(
        self, result: Separation, base: Separation | None, check_cancelled: CancelCheck
    ) -> None:
        with self._mutex:
            check_cancelled()
            try:
                self._directory.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._lock_file.tryLock(0)
                if not base:
                    (self._directory / _EDITS_FILE_NAME).unlink(missing_ok=True)
                path = self._directory / (_EDITS_FILE_NAME if base else _BASE_FILE_NAME)
                save_project(result, path, base, check_cancelled)
            except (OSError, CochannelError) as error:
                raise CochannelError(
                    f"Your edits are not backed up, so save soon. {error}"
                ) from None

    def delete_files(self, check_cancelled: CancelCheck = never_cancel) -> None:
        with self._mutex:
            check_cancelled()
            self._lock_file.unlock()
            delete_autosave(self._directory)


class Autosave(QObject):
    """Writes the whole project once, and after that only the differences from it."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._document, self._tasks = context.document, context.tasks
        # The autosave that the document was restored from. It stays until ours is written.
        self.restored_directory: Path | None = None
        self._store = _AutosaveStore()
        self._base: Separation | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._update_files)
        context.document.changed.connect(self._schedule_update)
        context.document.undo_stack.cleanChanged.connect(self._schedule_update)
        context.document.opened.connect(self.clear)

    def _schedule_update(self) -> None:
        if not self._timer.isActive():
            self._timer.start(round(1000 * AUTOSAVE_DELAY_SECONDS))

    def _update_files(self) -> None:
        store = self._store
        if not self._document.is_modified:
            self._base = None
            # Deleting an hour's files would stall the GUI thread.
            self._tasks.start(
                TaskKey.AUTOSAVE, lambda task: store.delete_files(task.raise_if_cancelled)
            )
            self._delete_restored_autosave()
            return
        if self._tasks.is_running(TaskKey.AUTOSAVE, TaskKey.ANALYZE):
            self._schedule_update()
            return
        result, base = self._document.persistent_result, self._base
        if base and base.analyzed_section_count != result.analyzed_section_count:
            base = None
        self._tasks.start(
            TaskKey.AUTOSAVE,
            lambda task: store.write_result(result, base, task.check_cancelled),
            lambda _: self._on_written(base or result),
        )

    def _on_written(self, base: Separation) -> None:
        self._base = base
        self._delete_restored_autosave()

    def _delete_restored_autosave(self) -> None:
        if self.restored_directory:
            delete_autosave(self.restored_directory)
        self.restored_directory = None

    def clear(self) -> None:
        """Delete the autosave, because its document is closed."""
        self._timer.stop()
        self._tasks.cancel(TaskKey.AUTOSAVE)
        self._store.delete_files()
        self._base = None
        self._delete_restored_autosave()
