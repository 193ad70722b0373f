"""Opens recordings, examples, mixtures, projects and autosaves."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.core.recording import Recording
from cochannel_gui.core.separation import Separation
from cochannel_gui.errors import CochannelError
from cochannel_gui.evaluation.mixtures import scale_to_snr
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.audio.search import AUDIO_SUFFIXES
from cochannel_gui.io.datasets import find_source_files, read_sources
from cochannel_gui.io.examples import Example
from cochannel_gui.io.file_identity import FileVersion, read_file_version
from cochannel_gui.io.project.reader import PROJECT_SUFFIX, load_project
from cochannel_gui.pipeline.linking import build_separation
from cochannel_gui.settings import Settings
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.controllers.analysis_controller import AnalysisController
from cochannel_gui.ui.controllers.autosave import Autosave, load_autosave
from cochannel_gui.ui.controllers.save_controller import SaveController
from cochannel_gui.ui.dialogs.file_dialogs import choose_files
from cochannel_gui.ui.dialogs.mix_dialog import MixDialog
from cochannel_gui.ui.models.document import AudioSource
from cochannel_gui.ui.services.preferences import add_recent_file
from cochannel_gui.ui.services.tasks import Task, TaskKey


@dataclass(frozen=True)
class _OpenRequest:
    read: Callable[[Task], Separation]  # runs in a worker
    audio_source: AudioSource | None = None
    project_path: Path | None = None
    example: Example | None = None
    on_opened: Callable[[], object] | None = None


def _read_request(request: _OpenRequest, task: Task) -> tuple[Separation, FileVersion | None]:
    version = read_file_version(request.project_path) if request.project_path else None
    result = request.read(task)
    # Cached here, these passes over the samples do not delay the first paint.
    _ = result.recording.hop_extremes, result.recording.level, result.recording.peak
    return result, version


def _read_audio(source: AudioSource, settings: Settings, task: Task) -> Separation:
    """A mixture in a set comes with its clean sources."""
    recording = read_recording(source.path, source.channel, task.check_cancelled, source.track)
    sources = None
    if len(source_paths := find_source_files(source.path)) == 2:
        try:
            sources = read_sources(source_paths, recording)
        except CochannelError as error:
            notes = (*recording.notes, f"Opened without sources. {error}")
            recording = replace(recording, notes=notes)
    return replace(build_separation(recording, (), settings), sources=sources)


def _mix_recordings(first: Recording, second: Recording, snr_db: float, name: str) -> Separation:
    sources = scale_to_snr(first.analysis_samples, second.analysis_samples, snr_db)
    recording = Recording(
        sources[0] + sources[1], SAMPLE_RATE, name, notes=first.notes + second.notes
    )
    return replace(build_separation(recording, (), Settings()), sources=sources)


def _read_example(example: Example, task: Task) -> Separation:
    first, second = map(read_recording, example.source_paths)
    return _mix_recordings(first, second, 0, example.title)


class ProjectController(QObject):
    """The open document stays until the new one has been read."""

    def __init__(
        self,
        context: AppContext,
        window: QWidget,
        analysis: AnalysisController,
        saving: SaveController,
        autosave: Autosave,
    ) -> None:
        super().__init__(window)
        self._context, self._window, self._document = context, window, context.document
        self._analysis, self._saving, self._autosave = analysis, saving, autosave
        self._mix_dialog: MixDialog | None = None

    def _request_open(self, request: _OpenRequest) -> None:
        if self._saving.confirm_close(partial(self._request_open, request)):
            self._start_reading(request, self._document.revision)

    def _start_reading(self, request: _OpenRequest, confirmed_revision: int) -> None:
        self._context.tasks.start(
            TaskKey.OPEN,
            partial(_read_request, request),
            lambda outcome: self._on_read(request, confirmed_revision, *outcome),
            title="Opening",
        )

    def _on_read(
        self,
        request: _OpenRequest,
        confirmed_revision: int,
        result: Separation,
        version: FileVersion | None,
    ) -> None:
        retry = partial(self._on_read, request, confirmed_revision, result, version)
        self._context.input_finished.emit()
        if self._saving.defer_until_saved(retry):
            return
        if self._document.revision != confirmed_revision and not self._saving.confirm_close(retry):
            return
        if request.project_path and read_file_version(request.project_path) != version:
            self._start_reading(request, confirmed_revision)  # it was saved meanwhile
        else:
            self._replace_document(request, result, version)

    def _replace_document(
        self, request: _OpenRequest, result: Separation, version: FileVersion | None
    ) -> None:
        self._context.tasks.cancel_document_tasks()
        self._document.open_result(
            result, request.audio_source, request.project_path, version, request.example
        )
        if path := request.project_path or (request.audio_source and request.audio_source.path):
            add_recent_file(path)
        for note in () if request.project_path else result.recording.notes:
            self._context.notices.add_notice(note)
        if not result.is_complete:
            self._analysis.start_analysis()
        if request.on_opened:
            request.on_opened()

    def open_audio(self, source: AudioSource, settings: Settings) -> None:
        """Open a recording, and analyze it with `settings`."""
        self._request_open(
            _OpenRequest(partial(_read_audio, source, settings), audio_source=source)
        )

    def open_file(self, path: Path) -> None:
        """Open a project or a recording, according to the suffix of `path`."""
        if path.suffix.lower() != PROJECT_SUFFIX:
            self.open_audio(AudioSource(path), Settings())
            return

        def read_project(task: Task) -> Separation:
            return load_project(path, check_cancelled=task.check_cancelled)

        self._request_open(_OpenRequest(read_project, project_path=path))

    def open_recent_file(self, path: Path) -> None:
        """Open `path`, or explain that it no longer exists."""

        def open_existing_file() -> None:
            if not path.exists():
                raise CochannelError(
                    f"{path.name} is no longer in {path.parent}. "
                    "It was moved or deleted, or its drive is not connected."
                )
            self.open_file(path)

        self._context.actions.run_command(open_existing_file)

    def choose_file(self) -> None:
        """Ask for a file, and open it."""
        suffixes = (*AUDIO_SUFFIXES, PROJECT_SUFFIX)
        title = "Open a recording or a project"
        for path in choose_files(self._window, title, "Recordings and projects", suffixes):
            self.open_file(path)

    def open_example(self, example: Example, on_opened: Callable[[], object] | None = None) -> None:
        """Open a bundled example, and then call `on_opened`."""

        def describe_example() -> None:
            self._context.status_message.emit(f"{example.description} The voices are synthetic.")
            if on_opened:
                on_opened()

        self._request_open(
            _OpenRequest(
                partial(_read_example, example), example=example, on_opened=describe_example
            )
        )

    def restore_autosave(self, directory: Path) -> None:
        """Open the work that a crashed window left in `directory`."""

        def read_autosave(task: Task) -> Separation:
            return load_autosave(directory, task.check_cancelled)

        def on_opened() -> None:
            self._document.mark_modified()
            self._autosave.restored_directory = directory

        self._request_open(_OpenRequest(read_autosave, on_opened=on_opened))

    def show_mix_dialog(self) -> None:
        """Ask for two voices, and open their mixture."""
        self._context.player.stop()
        if self._mix_dialog is None:
            dialog = self._mix_dialog = MixDialog(self._window)
            dialog.accepted.connect(lambda: self._open_mixture(dialog))
            dialog.rejected.connect(self._delete_mix_dialog)
        self._mix_dialog.open()

    def _delete_mix_dialog(self) -> None:
        if self._mix_dialog:
            self._mix_dialog.deleteLater()
        self._mix_dialog = None

    def _open_mixture(self, dialog: MixDialog) -> None:
        """The dialog keeps its recorded voices until their mixture has opened."""
        first, second = dialog.recordings
        assert first and second
        snr_db, is_recorded = dialog.snr_field.value(), any(dialog.is_from_microphone)
        stems = f"{Path(first.name).stem} + {Path(second.name).stem}"

        def mix_voices(task: Task) -> Separation:
            return _mix_recordings(
                first, second, snr_db, "recorded voices" if is_recorded else stems
            )

        def on_opened() -> None:
            self._delete_mix_dialog()
            if is_recorded:  # the voices exist nowhere else
                self._document.mark_modified()

        self._request_open(_OpenRequest(mix_voices, on_opened=on_opened))
