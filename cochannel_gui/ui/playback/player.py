"""Plays a time range of any audio that can be rendered on demand."""

import threading

from PySide6.QtCore import QObject, Signal

from cochannel_gui.core.recording import Recording
from cochannel_gui.ui.models.selection import TimeRange
from cochannel_gui.ui.playback.block_reader import FADE_SECONDS, Playback, PlaybackOptions, Renderer
from cochannel_gui.ui.playback.devices import open_stream
from cochannel_gui.ui.playback.stream_feeder import feed_stream
from cochannel_gui.ui.services.preferences import DeviceKind, get_device_name
from cochannel_gui.ui.services.tasks import Task, TaskKey, TaskManager

_LATENCY_SECONDS = 0.12  # enough to cover the rendering of a new grouping
# A new playback waits until the cancelled one has closed its stream.
_output_lock = threading.Lock()


class Player(QObject):
    """Starts, changes and stops one playback at a time."""

    playing_changed = Signal()

    def __init__(self, tasks: TaskManager) -> None:
        super().__init__(tasks)
        self._tasks = tasks
        self._playback: Playback | None = None
        self._options = PlaybackOptions()
        tasks.finished.connect(self._on_task_finished)

    @property
    def is_playing(self) -> bool:
        """Whether a playback is in progress."""
        return self._playback is not None

    @property
    def position_seconds(self) -> float:
        """The time that is being heard, or 0 while nothing plays."""
        return self._playback.position_seconds if self._playback else 0.0

    def _on_task_finished(self) -> None:
        if self._playback and not self._tasks.is_running(TaskKey.PLAY):
            self._playback = None
            self.playing_changed.emit()

    def play(self, recording: Recording, render: Renderer, time_range: TimeRange) -> None:
        """Play `time_range` of `render`, which has the rate and the length of `recording`."""
        start, stop = (
            min(max(round(seconds * recording.sample_rate), 0), len(recording.samples))
            for seconds in time_range
        )
        if stop - start < 2 * FADE_SECONDS * recording.sample_rate:
            return
        position_seconds = start / recording.sample_rate
        playback = Playback(recording, start, stop, render, self._options, position_seconds)
        device_name = get_device_name(DeviceKind.OUTPUT)

        def run_playback(task: Task) -> None:
            with (
                _output_lock,
                open_stream(DeviceKind.OUTPUT, device_name, _LATENCY_SECONDS) as stream,
            ):
                feed_stream(stream, playback, task.raise_if_cancelled)

        self._playback = playback
        self._tasks.start(TaskKey.PLAY, run_playback)
        self.playing_changed.emit()

    def stop(self) -> None:
        """Stop any playback."""
        self._tasks.cancel(TaskKey.PLAY)

    def set_renderer(self, render: Renderer) -> None:
        """Cross-fade the playback in progress to other audio at the same position."""
        if self._playback:
            self._playback.render = render

    def set_options(self, options: PlaybackOptions) -> None:
        """Set the looping, the speed and the gain of this and later playbacks."""
        self._options = options
        if self._playback:
            self._playback.options = options
