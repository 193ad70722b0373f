"""Measures the time from a slider's key press to the picture and the sound, in the laboratory.

The sound device is the tests' fake, in real time. A real one adds its buffer, of about 0.12 s.
"""

import time

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.entry_point import create_parser, run_main
from benchmarks.markdown_table import print_table
from benchmarks.window_session import open_window
from cochannel_gui.ui.app import configure_gil_and_gc
from tests.ui.laboratory.laboratory_driver import LaboratoryDriver

_MOVE_COUNT = 20


def measure_move(laboratory, key):
    """Return the seconds until the timeline, the Ear panel and the device have the new stimulus."""
    window, blocks = laboratory.window, laboratory.audio_backend.output_blocks
    start = time.perf_counter()
    QTest.keyClick(QApplication.focusWidget(), key)
    # The block in progress may be old, and the next is the cross-fade.
    new_block_count = len(blocks) + 2
    conditions = (
        lambda: not window.timeline.is_outdated,
        lambda: not window.auditory_panel.refresh_timer.isActive(),
        lambda: len(blocks) >= new_block_count,
    )
    durations = []
    for condition in conditions:
        laboratory.main.wait_until(condition)
        QApplication.processEvents()  # which paints
        durations.append(time.perf_counter() - start)
    return durations


def _measure_demonstrations(laboratory):
    for number, demonstration in enumerate(laboratory.model.demonstrations, 1):
        laboratory.press_keys(str(number))
        keys = [Qt.Key.Key_End, Qt.Key.Key_Home] * (_MOVE_COUNT // 2)
        durations = 1000 * np.array([measure_move(laboratory, key) for key in keys])
        cells = (f"{np.median(column):.0f} ({column.max():.0f})" for column in durations.T)
        yield demonstration.title, *cells


def main():
    create_parser(__doc__).parse_args()
    with open_window() as (driver, _):
        configure_gil_and_gc()
        driver.audio_backend.speed_factor = 1
        laboratory = LaboratoryDriver(driver)
        laboratory.window.resize(1366, 700)
        laboratory.press_keys("Space")
        header = "Median (maximum) in ms", "Timeline", "Ear panel", "Sound"
        print_table(header, _measure_demonstrations(laboratory))
        driver.close_window()


if __name__ == "__main__":
    run_main(main)
