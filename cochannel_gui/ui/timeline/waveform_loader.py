"""Renders the visible talkers' waveforms in the background."""

import time
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from cochannel_gui.ui.services.tasks import Task, TaskKey, TaskManager
from cochannel_gui.ui.timeline.scene import Scene
from cochannel_gui.ui.timeline.waveform_cache import (
    SectionWaveforms,
    WaveformCache,
    render_waveforms,
)

type _Batch = dict[int, SectionWaveforms]  # by section index
_BATCH_SECONDS = 0.1


def _render_batch(scene: Scene, indices: list[int], task: Task) -> _Batch:
    """Render the first of `indices`, until _BATCH_SECONDS have passed."""
    deadline, waveforms = time.perf_counter() + _BATCH_SECONDS, {}
    for index in indices:
        task.check_cancelled()
        waveforms[index] = render_waveforms(scene, index)
        if time.perf_counter() > deadline:
            break
    return waveforms


class WaveformLoader(QObject):
    """Runs one short batch at a time. The repaint that follows `loaded` requests the next."""

    loaded = Signal()

    def __init__(self, tasks: TaskManager, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self._request: tuple[Scene, WaveformCache] | None = None
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._start_batch)

    def request_scene(self, scene: Scene, cache: WaveformCache) -> None:
        """Bring `cache` up to date with `scene`. This starts nothing within a paint event."""
        self._request = scene, cache
        self._timer.start()

    def _start_batch(self) -> None:
        request, self._request = self._request, None
        if not request or self._tasks.is_running(TaskKey.WAVEFORMS):
            return
        scene, cache = request
        if indices := cache.find_outdated_sections(scene):
            work = partial(_render_batch, scene, indices)
            self._tasks.start(TaskKey.WAVEFORMS, work, partial(self._store_batch, scene, cache))

    def _store_batch(self, scene: Scene, cache: WaveformCache, batch: _Batch) -> None:
        for index, waveforms in batch.items():
            cache.store_section(scene, index, waveforms)
        self.loaded.emit()
