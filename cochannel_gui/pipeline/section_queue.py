"""Analyzes the remaining sections of a recording in parallel, from a movable position."""

import os
import threading
from bisect import bisect_right
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cached_property

from cochannel_gui.core.section import Section, create_placeholder_section
from cochannel_gui.core.separation import Separation
from cochannel_gui.pipeline import analysis
from cochannel_gui.utils.cancellation import CancelCheck, never_cancel

_MAX_THREAD_COUNT = 8  # each thread holds the networks' activations for one section


class SectionQueue:
    """The unanalyzed sections of `separation`. Any thread may set `priority_frame` at any time."""

    def __init__(self, separation: Separation, priority_frame: float = 0) -> None:
        self.priority_frame = priority_frame
        self._separation = separation
        self._lock = threading.Lock()

    @cached_property
    def initial_sections(self) -> tuple[Section, ...]:
        """`separation.sections`, extended with placeholders to the end of the recording."""
        covered_count = self._separation.analyzed_frame_count
        trailing_placeholders = (
            create_placeholder_section(max(start, covered_count), stop)
            for start, stop in analysis.plan_sections(self._separation.recording)
            if stop > covered_count
        )
        return (*self._separation.sections, *trailing_placeholders)

    def _pop_placeholder(self, placeholders: list[Section]) -> Section:
        """Remove the first placeholder that ends after `priority_frame`, or else the last one."""
        with self._lock:
            index = bisect_right(placeholders, self.priority_frame, key=lambda s: s.stop)
            return placeholders.pop(min(index, len(placeholders) - 1))

    def analyze_sections(self, check_cancelled: CancelCheck = never_cancel) -> Generator[Section]:
        """Yield the sections in order of completion, except that the first to start comes first.

        Closing the generator waits for the sections in progress, and starts no others.
        """
        placeholders = [section for section in self.initial_sections if section.is_placeholder]
        recording, level = self._separation.recording, analysis.AnalysisLevel.SEGMENTS

        def analyze_next_section() -> Section:
            placeholder = self._pop_placeholder(placeholders)
            return analysis.analyze_section(
                recording, placeholder.start, placeholder.stop, level, check_cancelled
            )

        thread_count = min(os.process_cpu_count() or 1, _MAX_THREAD_COUNT)
        executor = ThreadPoolExecutor(thread_count, "analysis")
        try:
            futures = [executor.submit(analyze_next_section) for _ in range(len(placeholders))]
            # The earliest speech sets the talker order, so a later section must not overtake it.
            yield from (future.result() for future in futures[:1])
            yield from (future.result() for future in as_completed(futures[1:]))
        finally:
            executor.shutdown(cancel_futures=True)
