"""Analyzes the open recording, and regroups it after each change, in background tasks."""

import time
from contextlib import closing
from functools import partial

from PySide6.QtCore import QObject

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Separation
from cochannel_gui.pipeline.linking import (
    add_analyzed_section,
    relink_sections,
    replace_analysis,
    replace_groupings,
    update_talker_clusters,
)
from cochannel_gui.pipeline.section_queue import SectionQueue
from cochannel_gui.pipeline.sequential_grouping import search_section
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.notice_list import NoticeKind
from cochannel_gui.ui.services.memory import release_free_memory
from cochannel_gui.ui.services.tasks import Task, TaskId, TaskKey

# In a longer recording, the user is already at work by the time the search could be replayed.
_MAX_AUTO_REPLAY_SECONDS = 45
_REGROUP_UPDATE_INTERVAL_SECONDS = 0.4
_MAX_SECTIONS_WITHOUT_PROGRESS = 10
_MAX_SECTIONS_BEFORE_CLUSTERING = 3
# Linking reads every section so far. Repeating it at this growth keeps its total time linear.
_RELINK_GROWTH_FACTOR = 1.1
# So does the table, so the interval between displayed results grows with the elapsed time.
_MIN_DISPLAY_INTERVAL_SECONDS = 0.25
_DISPLAY_INTERVAL_FRACTION = 0.03
_MAX_IMMEDIATE_DISPLAY_FRAMES = 60 * FRAME_RATE  # from the start of the visible time


def _analyze_remaining_sections(result: Separation, queue: SectionQueue, task: Task) -> None:
    """Sends each new section, with a `Separation` of all sections so far."""
    linked_count = result.analyzed_section_count
    with closing(queue.analyze_sections(task.check_cancelled)) as sections:
        for section in sections:
            result = add_analyzed_section(result, section, queue.initial_sections)
            count = result.analyzed_section_count
            if result.is_complete or count >= _RELINK_GROWTH_FACTOR * linked_count:
                result, linked_count = relink_sections(result), count
            task.report_progress(count / len(queue.initial_sections))
            task.send_update((result, section))
    release_free_memory()


def _regroup_sections(result: Separation, first_index: int, task: Task) -> None:
    """Searches outwards from section `first_index`. Sends the result and the indices searched."""
    if result.are_clusters_outdated and len(result.sections) > _MAX_SECTIONS_WITHOUT_PROGRESS:
        # Clustering reads the whole recording, so the edited sections do not wait for it.
        indices = result.pending_section_indices
        if len(indices) <= _MAX_SECTIONS_BEFORE_CLUSTERING:
            groupings = {i: search_section(result, i, task.check_cancelled) for i in indices}
            result = replace_groupings(result, groupings)
            task.send_update((result, set(groupings)))
    result = update_talker_clusters(result)
    indices = sorted(result.pending_section_indices, key=lambda index: abs(index - first_index))
    groupings, update_time = {}, 0.0
    for count, index in enumerate(indices, 1):
        task.report_progress(count / len(indices))
        groupings[index] = search_section(result, index, task.check_cancelled)
        if (
            count < len(indices)
            and time.monotonic() - update_time > _REGROUP_UPDATE_INTERVAL_SECONDS
        ):
            task.send_update((replace_groupings(result, groupings), set(groupings)))
            update_time = time.monotonic()
    task.send_update((replace_groupings(result, groupings), set(groupings)))


def _describe_talker_count(result: Separation) -> str:
    """A notice if the recording holds more or fewer voices than two, or ""."""
    if result.talker_count < 2:
        return f"{result.talker_count_message} in {result.recording.name}."
    return result.third_talker_note


class AnalysisController(QObject):
    """Brings the document's result up to date."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._context, self._document, self._tasks = context, context.document, context.tasks
        self._talker_count_notice = ""
        self._visible_frames = range(0)
        self._queue: SectionQueue | None = None  # of the running analysis
        self._undisplayed_result: Separation | None = None
        self._start_time = self._next_display_time = 0.0
        context.document.result_replaced.connect(self._start_regrouping)
        context.document.changed.connect(self._remove_outdated_notice)
        context.tasks.finished.connect(self._on_task_finished)

    def can_resume_analysis(self) -> bool:
        """Whether the analysis is incomplete and not running."""
        is_incomplete = self._document.is_open and not self._document.is_analyzed
        return is_incomplete and not self._tasks.is_running(TaskKey.ANALYZE)

    def set_visible_time(self, start_seconds: float, end_seconds: float) -> None:
        """Make the analysis continue at `start_seconds`, and display that time without delay."""
        start, stop = int(start_seconds * FRAME_RATE), int(end_seconds * FRAME_RATE)
        self._visible_frames = range(start, min(stop, start + _MAX_IMMEDIATE_DISPLAY_FRAMES))
        if self._queue:
            self._queue.priority_frame = start

    def start_analysis(self) -> None:
        """Analyze the rest of the recording, the visible time first."""
        result = self._document.result
        self._queue = SectionQueue(result, self._visible_frames.start)
        self._start_time = self._next_display_time = time.monotonic()
        self._tasks.start(
            TaskKey.ANALYZE,
            partial(_analyze_remaining_sections, result, self._queue),
            lambda _: self._on_analysis_finished(),
            on_update=lambda update: self._on_section_analyzed(*update),
            title="Analysing",
        )

    def _on_section_analyzed(self, result: Separation, section: Section) -> None:
        self._undisplayed_result, frames = result, self._visible_frames
        is_visible = section.start < frames.stop and frames.start < section.stop
        if is_visible or result.is_complete or time.monotonic() >= self._next_display_time:
            self.flush_analyzed_sections()

    def flush_analyzed_sections(self) -> None:
        """Add to the document every analyzed section that it does not have yet."""
        result, self._undisplayed_result = self._undisplayed_result, None
        if result:
            now = time.monotonic()
            interval = _DISPLAY_INTERVAL_FRACTION * (now - self._start_time)
            self._next_display_time = now + _MIN_DISPLAY_INTERVAL_SECONDS + interval
            self._document.set_result(replace_analysis(self._document.result, result))

    def _on_analysis_finished(self) -> None:
        result = self._document.result
        if notice := _describe_talker_count(result):
            self._talker_count_notice = notice
            self._context.notices.add_notice(notice, NoticeKind.TALKER_COUNT)
        is_short = result.recording.duration_seconds <= _MAX_AUTO_REPLAY_SECONDS
        if result.talker_count == 2 and is_short:
            self._context.search_replay.toggle_running()

    def _remove_outdated_notice(self) -> None:
        notice = self._talker_count_notice
        if notice and notice != _describe_talker_count(self._document.result):
            self._talker_count_notice = ""
            self._context.notices.remove_notices(NoticeKind.TALKER_COUNT)

    def _start_regrouping(self) -> None:
        result = self._document.result
        if not (self._document.is_awaiting_grouping or result.are_clusters_outdated):
            self._tasks.cancel(TaskKey.REGROUP)
            return
        is_long = len(result.pending_section_indices) > _MAX_SECTIONS_WITHOUT_PROGRESS
        self._tasks.start(
            TaskKey.REGROUP,
            partial(_regroup_sections, result, self._context.selection.section_index),
            on_update=lambda update: self._document.apply_regrouping(*update),
            title="Grouping" if is_long else "",
        )

    def _on_task_finished(self, task_id: TaskId) -> None:
        if task_id.key == TaskKey.REGROUP:
            self._document.abandon_regrouping()
        elif task_id.key == TaskKey.ANALYZE:
            self._queue = None
            self.flush_analyzed_sections()
