"""Loads another system's outputs as result A."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QTextEdit, QWidget

from cochannel_gui.core.external_separation import ExternalSeparation
from cochannel_gui.core.separation import Separation
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.audio.search import AUDIO_SUFFIXES
from cochannel_gui.io.system_outputs import guess_system_name, read_system_outputs
from cochannel_gui.pipeline.external_outputs import build_external_separation, fit_output_gains
from cochannel_gui.pipeline.output_fit import find_delay
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.dialogs.file_dialogs import choose_files
from cochannel_gui.ui.dialogs.questions import confirm_action
from cochannel_gui.ui.services.tasks import Task, TaskId, TaskKey
from cochannel_gui.utils.arrays import slice_with_padding

_TASK_ID = TaskId(TaskKey.IMPORT_OUTPUTS)


class _LoadedOutputs(NamedTuple):
    separation: ExternalSeparation
    is_rescaled: bool
    notes: list[str]


def _load_outputs(
    paths: Sequence[Path], system_name: str, result: Separation, task: Task
) -> _LoadedOutputs:
    recording = result.recording
    waveforms, notes = read_system_outputs(paths, recording, task.check_cancelled)
    if delay := find_delay(list(waveforms), recording.samples, recording.sample_rate):
        for waveform in waveforms:
            waveform[:] = slice_with_padding(waveform, delay, delay + len(waveform))
        milliseconds = 1000 * delay / recording.sample_rate
        notes.append(f"Removed a delay of {milliseconds:.2f} ms from the outputs of {system_name}.")
    gains = fit_output_gains(recording, waveforms)
    waveforms *= gains.astype(np.float32)[:, None]
    separation = build_external_separation(result, waveforms, system_name, task.report_progress)
    return _LoadedOutputs(separation, bool((gains != 1).any()), notes)


class ComparisonController:
    """Loading makes no undo step, and leaves result B as it is."""

    def __init__(self, context: AppContext, window: QWidget) -> None:
        self._context, self._window, self._document = context, window, context.document
        self._deferred_request: tuple[Sequence[Path], str] | None = None
        self._document.opened.connect(self._drop_deferred_request)
        self._document.result_replaced.connect(self._start_deferred_request)

    def import_outputs(self) -> None:
        """Ask for two files, together or in turn, or for one file with two channels."""
        title = "Import another system's outputs: two files, or one with two channels"
        paths = choose_files(self._window, title, "Audio", AUDIO_SUFFIXES, allows_multiple=True)
        if len(paths) == 1:
            self._context.tasks.start(
                _TASK_ID.key,
                lambda task: read_recording(paths[0], 1, task.check_cancelled).channel_count,
                # As a command, its dialog keeps another document from opening.
                lambda count: self._context.actions.run_command(
                    partial(self._complete_paths, paths[0], count)
                ),
                title="Loading outputs",
            )
        elif paths:
            self.load_outputs(paths)

    def _complete_paths(self, path: Path, channel_count: int) -> None:
        if channel_count > 1:
            self.load_outputs([path])
        elif paths := choose_files(
            self._window, "Import the other output", "Audio", AUDIO_SUFFIXES
        ):
            self.load_outputs([path, *paths])

    def load_outputs(self, paths: Sequence[Path], system_name: str = "") -> None:
        """Load two files, or one with two channels, as result A of the open document, and show it.

        During analysis, this waits for its end. `system_name` defaults to a part of the path.
        """
        if not self._document.is_analyzed:
            self._deferred_request = paths, system_name
            return
        self._deferred_request, result = None, self._document.result
        system_name = system_name or guess_system_name(paths, result.recording)
        self._context.tasks.start(
            _TASK_ID.key,
            partial(_load_outputs, paths, system_name, result),
            lambda outputs: self._context.actions.run_command(partial(self._show_outputs, outputs)),
            title="Loading outputs",
        )

    def _drop_deferred_request(self) -> None:
        self._deferred_request = None

    def _start_deferred_request(self) -> None:
        if self._deferred_request:
            self.load_outputs(*self._deferred_request)

    def _confirm_replacement(self, system_name: str) -> bool:
        """A kept result may exist nowhere else, whereas loaded outputs have their files."""
        reference = self._document.reference_result
        if reference in (None, self._document.result) or isinstance(reference, ExternalSeparation):
            return True
        text = f"Replace the result that you kept as A with the outputs of {system_name}?"
        return confirm_action(self._window, text, "&Replace")

    def _show_outputs(self, outputs: _LoadedOutputs) -> None:
        context, name = self._context, outputs.separation.system_name
        if not self._confirm_replacement(name):
            return
        if context.search_replay.is_running:  # or A would be compared with an early generation
            context.search_replay.end_preview()
        # Showing the read-only result A would close a field, and turn typing into commands.
        is_typing = isinstance(self._window.focusWidget(), QAbstractSpinBox | QLineEdit | QTextEdit)
        is_shown = not is_typing and context.view.exercise_answers is None
        self._document.set_reference(outputs.separation, is_shown)
        for note in outputs.notes:
            context.notices.add_notice(note, _TASK_ID)
        level = ", scaled to the mixture's level" * outputs.is_rescaled
        context.status_message.emit(f"Result A is “{name}”{level}. B switches between A and B.")
