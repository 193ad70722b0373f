"""Times the window's frames, edits and commands on one recording or saved project.

Each time runs from the input event until the window has painted. The time to the sound ends when
the player's first buffer is rendered; a sound device adds its own buffer, of about 120 ms.
For an edit, "colours" is its first complete picture, and "regrouped" the picture after the search
at the cursor.
A stall is the longest time in which the event loop does not run.
"""

import os
import time
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.entry_point import create_parser, run_main
from benchmarks.processes import get_peak_megabytes
from benchmarks.window_session import open_window
from cochannel_gui.pipeline.waveforms import render_talkers
from cochannel_gui.settings import Stage
from cochannel_gui.ui.app import configure_gil_and_gc, start_preloading
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.services.tasks import TaskKey
from cochannel_gui.ui.timeline.spectrogram import FrequencyView
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER
from tests.ui.modal_dialogs import export_audio, export_figure

TIMEOUT_SECONDS = 3600
RENDERED_SAMPLE_COUNT = 8000  # the player's first buffer at 16 kHz
FRAME_COUNT = 80
DETAILED_VIEW_SECONDS = 7  # about the longest view with all of the streams' details
WINDOW_SIZES = ((1920, 1040), (1360, 730))
LAYOUT_KEYS = {"Listen": "Alt+1", "Inspect": "Alt+2"}
FREQUENCY_VIEWS = (FrequencyView.NARROWBAND, FrequencyView.COCHLEAGRAM)
STREAM_EDIT_KEYS = {"Move": "X", "Lock": "K", "Discard": "Del", "Swap": "W"}
CORRECTION_KEYS = {"Time to talker 1": "5", "Time to talker 2": "6", "Not speech": "7"}
SETTING_VALUES = {"λ": ("lam", 0.05), "a": ("a", -1), "b": ("b", 3)}
COMMAND_KEYS = {
    "Listen layout": "Alt+1",
    "Inspect layout": "Alt+2",
    "Next doubtful stream": "N",
    "Next doubtful time": "Shift+N",
    "Next turn": "J",
    "Show everything": "F",
    "Select all": "Ctrl+A",
    "Clear the selection": "Esc",
}


class Stopwatch:
    """Measures the time since `restart`, and the longest stall of the event loop in that time."""

    def __init__(self):
        self._timestamps = []
        self._timer = QTimer(interval=2)
        self._timer.timeout.connect(lambda: self._timestamps.append(time.perf_counter()))
        self._timer.start()

    def restart(self):
        self._timestamps = [time.perf_counter()]

    def get_milliseconds(self):
        return 1000 * (time.perf_counter() - self._timestamps[0])

    def format_stall(self):
        return f"stall {1000 * np.diff([*self._timestamps, time.perf_counter()]).max():.0f}"

    def print_elapsed(self, name):
        print(f"{name}: {self.get_milliseconds():.0f} ms ({self.format_stall()})")


class WindowBenchmark:
    """Each `measure_` method prints lines of the form `NAME: VALUE`."""

    def __init__(self, driver):
        self._driver, self._timeline, self._stopwatch = driver, driver.timeline, Stopwatch()

    def _process_events_for(self, seconds):
        """Simulate the time between a user's inputs."""
        end_time = time.monotonic() + seconds
        self._driver.wait_until(lambda: time.monotonic() > end_time)

    def _wait_until(self, condition):
        self._driver.wait_until(condition, TIMEOUT_SECONDS)

    def _wait_until_painted(self):
        QApplication.processEvents()
        self._wait_until(lambda: not self._timeline.is_outdated)

    def _wait_until_idle(self):
        self._wait_until(lambda: not self._driver.tasks.running_tasks)
        self._driver.wait_until_idle()

    def _press_key(self, key):
        self._driver.press_keys(key, wait=False)

    def measure_opening(self, path):
        driver, stopwatch = self._driver, self._stopwatch
        start_preloading(driver.window)
        self._process_events_for(2)
        stopwatch.restart()
        driver.open_file(path, wait=False)
        self._wait_until(lambda: driver.document.is_open)
        self._wait_until_painted()
        stopwatch.print_elapsed("First paint")
        stopwatch.restart()
        self._wait_until(
            lambda: driver.result.is_complete or any(s.streams for s in driver.result.sections)
        )
        self._wait_until_painted()
        stopwatch.print_elapsed("First streams, after that")
        stopwatch.restart()
        turn_model = driver.context.turn_model
        self._wait_until(
            lambda: any(map(len, turn_model.turns.talker_times)) or not driver.tasks.running_tasks
        )
        stopwatch.print_elapsed("First turns, after that")
        stopwatch.restart()
        self._wait_until(lambda: driver.result.is_complete and not driver.tasks.running_tasks)
        stopwatch.print_elapsed("The rest of the analysis and the table")
        driver.wait_until_idle()

    def _measure_frame_time(self, name, change_view):
        """A frame is `change_view(direction)`, and the layout and painting of the whole window."""
        milliseconds = []
        self._stopwatch.restart()
        for frame_index in range(FRAME_COUNT):
            start_time = time.perf_counter()
            change_view(1 if frame_index % 40 < 20 else -1)
            QApplication.processEvents()
            milliseconds.append(1000 * (time.perf_counter() - start_time))
            self._process_events_for(0.01)
        print(
            f"{name}, 95th percentile of a frame: {np.percentile(milliseconds, 95):.1f} ms "
            f"({self._stopwatch.format_stall()})"
        )

    def _measure_view_changes(self, prefix):
        timeline, recolor = self._timeline, self._driver.context.actions["by_talker"].trigger
        duration_seconds = 0.8 * self._driver.result.recording.duration_seconds
        for name, seconds in {"close": DETAILED_VIEW_SECONDS, "all": np.inf}.items():
            timeline.show_range(0, min(seconds, duration_seconds))
            self._measure_frame_time(f"{prefix}, pan {name}", lambda d: timeline.pan_view(0.1 * d))
            self._measure_frame_time(f"{prefix}, recolour {name}", lambda _: recolor())
        self._measure_frame_time(f"{prefix}, zoom", lambda d: timeline.zoom_view(0.7**d))

    def measure_frames(self):
        """Ends at the default size, with the cochleagram in the Inspect layout."""
        for (width, height), layout, view in product(WINDOW_SIZES, LAYOUT_KEYS, FREQUENCY_VIEWS):
            self._timeline.show_range(0, DETAILED_VIEW_SECONDS)
            self._driver.window.resize(width, height)
            self._timeline.display.set_frequency_view(view)
            self._driver.press_keys(LAYOUT_KEYS[layout])
            self._measure_view_changes(f"{width} × {height}, {layout}, {view.title.lower()}")

    def _start_rendering(self, on_success):
        """Render the player's first buffer at the cursor, and pass on the stopwatch's time."""
        driver, result = self._driver, self._driver.result
        cursor_sample = int(driver.selection.cursor_seconds * result.recording.sample_rate)
        start = min(cursor_sample, len(result.recording.samples) - RENDERED_SAMPLE_COUNT)

        def render_buffer(task):
            render_talkers(result, Stage.REFINED, start, start + RENDERED_SAMPLE_COUNT)
            return self._stopwatch.get_milliseconds()

        driver.tasks.start(TaskKey.PLAY, render_buffer, on_success)

    def _measure_edit(self, name, apply_edit):
        """Time the first complete picture of the edit, that after the regrouping, and the sound."""
        driver, stopwatch, sound_times = self._driver, self._stopwatch, []
        self._wait_until_idle()
        old_result = driver.result
        stopwatch.restart()
        apply_edit()
        self._wait_until(lambda: self._differs_from(old_result) or not driver.tasks.running_tasks)
        self._wait_until_painted()
        first_milliseconds = stopwatch.get_milliseconds()
        self._wait_until(lambda: not self._is_editing())
        if driver.result is old_result:
            print(f"{name}: changed nothing")
            return False
        self._wait_until(
            lambda: driver.selection.section_index not in driver.result.pending_section_indices
        )
        self._start_rendering(sound_times.append)
        self._wait_until_painted()
        regrouped_milliseconds = stopwatch.get_milliseconds()
        self._wait_until_idle()
        print(
            f"{name}: colours {first_milliseconds:.0f}, regrouped {regrouped_milliseconds:.0f}, "
            f"sound {sound_times[0]:.0f}, all work {stopwatch.get_milliseconds():.0f} ms "
            f"({stopwatch.format_stall()})"
        )
        return True

    def _differs_from(self, old_result):
        """Return whether the timeline has other sections or groupings to draw."""
        result = self._driver.context.edit_preview.drawn_result
        return (result.sections, result.groupings) != (old_result.sections, old_result.groupings)

    def _is_editing(self):
        return self._driver.tasks.is_running(TaskKey.EDIT)

    def _measure_and_undo(self, name, apply_edit):
        if self._measure_edit(name, apply_edit):
            self._press_key("Ctrl+Z")
            self._wait_until_idle()

    def _start_drag(self, lane, start_seconds, end_seconds):
        """Drag along `lane`, and return the function that releases the button."""
        times = np.linspace(start_seconds, end_seconds, 20)
        points = [self._driver.get_time_point(seconds, lane) for seconds in times]
        QTest.mousePress(self._timeline, LEFT_BUTTON, NO_MODIFIER, points[0])
        for point in points[1:]:
            QTest.mouseMove(self._timeline, point)
        return partial(QTest.mouseRelease, self._timeline, LEFT_BUTTON, NO_MODIFIER, points[-1])

    def measure_stream_edits(self):
        driver = self._driver
        item = driver.find_loud_stream()
        stream = driver.result.sections[0].streams[item.index]
        self._timeline.show_range(0, DETAILED_VIEW_SECONDS)
        driver.selection.select_items([item])
        start, stop = driver.selection.get_item_time_range(0)
        driver.selection.set_cursor((start + stop) / 2)
        octave_key = "Ctrl+Up" if stream.pitch.mean() < 200 else "Ctrl+Down"
        for name, key in {**STREAM_EDIT_KEYS, "Split": "S", "Octave": octave_key}.items():
            self._measure_and_undo(name, partial(self._press_key, key))
        self._measure_edit("Redo", partial(self._press_key, "Ctrl+Y"))
        self._measure_edit("Undo", partial(self._press_key, "Ctrl+Z"))
        for name, key, lane in (("Draw pitch", "D", Lane.PITCH), ("Paint", "Q", Lane.COCHLEAGRAM)):
            driver.press_keys(key)
            self._measure_and_undo(name, self._start_drag(lane, start, start + 0.5))
            driver.press_keys(key)
        self._measure_and_undo("Look for more pitch", partial(self._press_key, "R"))
        for name, (keyword, value) in SETTING_VALUES.items():
            set_value = driver.get_setting_control(keyword).setValue
            self._measure_and_undo(f"New {name}", partial(set_value, value))

    def measure_time_edits(self):
        driver, duration_seconds = self._driver, self._driver.result.recording.duration_seconds
        self._timeline.setFocus()
        for name, key in CORRECTION_KEYS.items():
            driver.press_keys("Shift+N")
            if not driver.selection.time_range:  # every doubtful time has been visited
                driver.selection.select_time(0.5, 1.5)
            self._measure_and_undo(name, partial(self._press_key, key))
        driver.press_keys("Home F Q")
        drag = self._start_drag(Lane.COCHLEAGRAM, 0.01 * duration_seconds, 0.99 * duration_seconds)
        self._measure_and_undo("Paint across everything", drag)
        driver.press_keys("Q")

    def _measure_command(self, name, run_command):
        self._stopwatch.restart()
        run_command()
        self._wait_until_painted()
        milliseconds = self._stopwatch.get_milliseconds()
        self._wait_until_idle()
        print(f"{name}: {milliseconds:.0f} ms ({self._stopwatch.format_stall()})")

    def measure_commands(self):
        driver = self._driver
        self._wait_until_idle()
        for name, key in COMMAND_KEYS.items():
            self._measure_command(name, partial(self._press_key, key))
        self._measure_command("Recolour everything", partial(self._press_key, "C"))
        driver.press_keys("C")

        def sort_table():
            driver.workspace.item_table.sortByColumn(5, Qt.SortOrder.DescendingOrder)
            self._wait_until(lambda: not driver.tasks.is_running(TaskKey.TABLE))

        self._measure_command("Sort the table", sort_table)
        self._measure_command("New tier from turns", driver.context.actions["turn_tier_1"].trigger)
        self._timeline.show_range(0, DETAILED_VIEW_SECONDS)
        self._wait_until_idle()

    def measure_exports(self, output_directory):
        driver, stopwatch, stem = self._driver, self._stopwatch, output_directory / "a"
        print(f"Peak memory before exporting: {get_peak_megabytes():.0f} MB")
        for name, run_command in {
            "Save": lambda: driver.trigger_action("save_as", stem.with_suffix(".cochannel")),
            "Export audio": lambda: export_audio(driver, stem),
            "Export a TextGrid": lambda: driver.trigger_action("export_textgrid", stem),
            "Export a figure": lambda: export_figure(driver, stem.with_suffix(".png")),
            "Quit": driver.window.close,
        }.items():
            stopwatch.restart()
            run_command()
            stopwatch.print_elapsed(name)


def main():
    parser = create_parser(__doc__)
    parser.add_argument("path", type=Path, metavar="FILE", help="a recording or a saved project")
    path = parser.parse_args().path.resolve(strict=True)
    with open_window() as (driver, directory):
        configure_gil_and_gc()
        benchmark = WindowBenchmark(driver)
        benchmark.measure_opening(path)
        benchmark.measure_frames()
        benchmark.measure_commands()
        benchmark.measure_stream_edits()
        benchmark.measure_time_edits()
        benchmark.measure_exports(directory)
    os._exit(0)


if __name__ == "__main__":
    run_main(main)
