"""Collects two voices, from files or the microphone, to be mixed."""

import threading
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from cochannel_gui.core.recording import Recording
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.audio.search import AUDIO_SUFFIXES
from cochannel_gui.ui.dialogs.file_dialogs import choose_files
from cochannel_gui.ui.dialogs.form_dialog import FormDialog
from cochannel_gui.ui.playback.recorder import record_audio
from cochannel_gui.ui.services.preferences import DeviceKind, get_device_name
from cochannel_gui.ui.services.tasks import Task, TaskKey, TaskManager
from cochannel_gui.ui.widgets.controls import create_button, set_accessible_text
from cochannel_gui.ui.widgets.layouts import create_row
from cochannel_gui.ui.widgets.number_field import NumberField
from cochannel_gui.ui.widgets.text_labels import ElidedLabel, create_hint

_EMPTY_STATUS = "Nothing yet"
_DESCRIPTION = (
    "Choose or record each voice alone. Their sum is separated, and the result is scored against "
    "the originals."
)


def _read_file(path: Path, task: Task) -> tuple[Recording, str]:
    recording = read_recording(path, check_cancelled=task.check_cancelled)
    return recording, "\n".join(recording.notes)


class MixDialog(FormDialog):
    """When it is accepted, both `recordings` are set. Each list has an entry for each voice."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Mix or record two voices", _DESCRIPTION, "Mix and separate")
        self.tasks = TaskManager(self)
        self.recordings: list[Recording | None] = [None, None]
        self.is_from_microphone = [False, False]
        self._messages = ["", ""]
        self._recording_index = 0  # of the voice that was last recorded
        self._stop_event = threading.Event()
        self.status_labels = [ElidedLabel(_EMPTY_STATUS) for _ in range(2)]
        self.file_buttons = [
            create_button(
                "Choose a file…", "A recording of one talker", partial(self._choose_file, i)
            )
            for i in range(2)
        ]
        self.record_buttons = [
            create_button("Record", "Start or stop recording", partial(self._toggle_recording, i))
            for i in range(2)
        ]
        self.snr_field = NumberField(-40, 40, decimal_count=1)
        self.snr_field.setSuffix(" dB")
        set_accessible_text(
            self.snr_field, "Level", "How much louder the first voice is than the second"
        )
        self._build_layout()
        self.tasks.failed.connect(lambda message, _: self.message_label.setText(message))
        self.tasks.changed.connect(self._refresh_controls)
        self.snr_field.rejected.connect(self.message_label.setText)
        self.finished.connect(lambda: self.tasks.shut_down(0.3))
        self._refresh_controls()

    def _build_layout(self) -> None:
        for index, label in enumerate(self.status_labels):
            row = create_row((label, 1), self.file_buttons[index], self.record_buttons[index])
            self.add_row(f"Voice {index + 1}", row)
        self.add_row(
            "Level", create_row(self.snr_field, (create_hint("of voice 1 over voice 2"), 1))
        )
        self.finish_layout()

    def _refresh_controls(self) -> None:
        is_busy = bool(self.tasks.running_tasks)
        self.accept_button.setEnabled(all(self.recordings) and not is_busy)
        for index, recording in enumerate(self.recordings):
            is_recording = self.tasks.is_running(TaskKey.RECORD) and index == self._recording_index
            self.record_buttons[index].setText("Stop" if is_recording else "Record")
            self.record_buttons[index].setEnabled(is_recording or not is_busy)
            self.file_buttons[index].setEnabled(not is_busy)
            if is_recording:
                continue
            status = _EMPTY_STATUS
            if recording:
                name = "Recorded" if self.is_from_microphone[index] else recording.name
                status = f"{name}, {recording.duration_seconds:.1f} s"
            self.status_labels[index].setText(status)

    def _set_recording(
        self, index: int, is_from_microphone: bool, outcome: tuple[Recording, str]
    ) -> None:
        self.recordings[index], self._messages[index] = outcome
        self.is_from_microphone[index] = is_from_microphone
        self.message_label.setText("\n".join(filter(None, self._messages)))

    def _choose_file(self, index: int) -> None:
        for path in choose_files(self, f"Choose voice {index + 1}", "Audio", AUDIO_SUFFIXES):
            on_success = partial(self._set_recording, index, False)
            self.tasks.start(TaskKey.OPEN, partial(_read_file, path), on_success)

    def _toggle_recording(self, index: int) -> None:
        if self.tasks.running_tasks:
            self._stop_event.set()
            return
        self._recording_index, self._stop_event = index, threading.Event()
        self.tasks.start(
            TaskKey.RECORD,
            partial(record_audio, get_device_name(DeviceKind.INPUT), self._stop_event),
            partial(self._set_recording, index, True),
            on_update=self.status_labels[index].setText,
        )
