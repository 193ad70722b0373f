"""Times the command line, the Python API and the window on a dataset, and by length of audio.

Each measurement runs in its own process. Requires Linux or macOS, and the `test` extra.
"""

import os
import platform
import statistics
import tempfile
import time
import timeit
from argparse import ArgumentParser
from collections.abc import Collection, Sequence
from itertools import cycle
from pathlib import Path

import soundfile

from benchmarks.entry_point import build_integer_parser, create_parser, require_modules, run_main
from benchmarks.markdown_table import print_table
from benchmarks.processes import SEPARATE_ARGUMENTS, ProcessUsage, measure_python
from benchmarks.yardstick import measure_yardstick
from cochannel_gui.auditory.cochleagram import compute_cochleagram
from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.datasets import find_audio_files

_INTERFACE_TITLES = {"cli": "Command line", "python": "Python", "window": "Window"}
_DEFAULT_DURATIONS_SECONDS = (3, 60, 600)
_QUICK_DURATIONS_SECONDS = (3,)
_MAX_DURATION_SECONDS = 3 * 3600
_BATCH_RUN_COUNT = 3
_LAUNCH_RUN_COUNT = 7
_COCHLEAGRAM_SECONDS = 60
_API_PROGRAM = """
import sys, soundfile, cochannel_gui
cochannel_gui.separate(*soundfile.read(sys.argv[1], dtype="float32")).talkers
"""
_EXIT_AFTER_PAINT_PREAMBLE = """
import os
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication
class PaintFilter(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False
paint_filter, run_event_loop = PaintFilter(), QApplication.exec
QApplication.exec = lambda self: self.installEventFilter(paint_filter) or run_event_loop()
"""
_BASELINE_WINDOW_PROGRAM = """
import pyqtgraph
application = QApplication([])
widget = pyqtgraph.PlotWidget()
widget.show()
application.exec()
"""
_MAIN_WINDOW_PROGRAM = "from cochannel_gui.ui.app import main; main()"

type Column = dict[str, str]  # the cells for one length of audio, by row title


def _list_mixture_paths(directory: Path) -> list[Path]:
    if not (paths := find_audio_files(directory)):
        raise CochannelError(f"{directory} contains no audio files.")
    return paths


def _write_concatenated_speech(directory: Path, duration_seconds: int, output_path: Path) -> None:
    signals = cycle(
        read_recording(path).analysis_samples for path in _list_mixture_paths(directory)
    )
    with soundfile.SoundFile(output_path, "w", SAMPLE_RATE, 1) as file:
        while (remaining_count := duration_seconds * SAMPLE_RATE - file.frames) > 0:
            file.write(next(signals)[:remaining_count])


def _measure_command_line(input_path: Path) -> ProcessUsage:
    with tempfile.TemporaryDirectory() as directory:
        return measure_python(*SEPARATE_ARGUMENTS, input_path, "--jobs", "1", "--out", directory)


def _print_batch_speed(directory: Path, run_count: int) -> None:
    """The yardstick is measured beside each run, since the machine's load changes both."""
    paths = _list_mixture_paths(directory)
    audio_seconds = sum(read_recording(path).duration_seconds for path in paths)
    runs = []
    for _ in range(run_count):
        yardstick = measure_yardstick()
        cpu_seconds = _measure_command_line(directory.absolute()).cpu_seconds
        runs.append((cpu_seconds / audio_seconds / yardstick, cpu_seconds, yardstick))
    print(
        f"`cochannel separate --jobs 1` on {directory.resolve().name}, {audio_seconds:.0f} s of "
        f"audio, takes a median of {statistics.median(run[0] for run in runs):.1f} yardsticks, "
        "start-up included.\n"
    )
    print_table(
        ("Run", "Yardsticks", "CPU seconds", "Yardstick, CPU seconds per second of audio"),
        (
            (number, f"{ratio:.1f}", f"{cpu_seconds:.1f}", f"{yardstick:.4f}")
            for number, (ratio, cpu_seconds, yardstick) in enumerate(runs, 1)
        ),
    )


def parse_window_report(report: str) -> Column:
    """Return the values of the "NAME: VALUE" lines by name. A repeated name lists its values."""
    column: Column = {}
    for line in report.splitlines():
        name, separator, value = line.strip().partition(": ")
        if separator:
            column[name] = f"{column[name]}; {value}" if name in column else value
    return column


def _measure_interface(interface: str, audio_path: Path, duration_seconds: int) -> Column:
    if interface == "window":
        usage = measure_python("-m", "benchmarks.window_speed", audio_path)
        column = parse_window_report(usage.output)
    else:
        yardstick = measure_yardstick()
        if interface == "cli":
            usage = _measure_command_line(audio_path)
        else:
            usage = measure_python("-c", _API_PROGRAM, audio_path)
        column = {
            "Elapsed seconds": f"{usage.wall_seconds:.1f}",
            "CPU seconds": f"{usage.cpu_seconds:.1f}",
            "Yardsticks": f"{usage.cpu_seconds / duration_seconds / yardstick:.1f}",
        }
    return column | {"Peak MB": f"{usage.peak_megabytes:.0f}"}


def format_duration(duration_seconds: int) -> str:
    """Return a duration in the largest unit that divides it, such as "90 s" or "10 min"."""
    for unit, unit_seconds in (("h", 3600), ("min", 60)):
        if duration_seconds % unit_seconds == 0:
            return f"{duration_seconds // unit_seconds} {unit}"
    return f"{duration_seconds} s"


def _print_speed_by_length(
    directory: Path, durations_seconds: Sequence[int], interface: str
) -> None:
    columns = []
    with tempfile.TemporaryDirectory() as temporary_directory:
        audio_path = Path(temporary_directory, "speech.wav")
        for duration_seconds in durations_seconds:
            _write_concatenated_speech(directory, duration_seconds, audio_path)
            columns.append(_measure_interface(interface, audio_path, duration_seconds))
    titles = dict.fromkeys(title for column in columns for title in column)
    print_table(
        (_INTERFACE_TITLES[interface], *map(format_duration, durations_seconds)),
        ((title, *(column.get(title, "") for column in columns)) for title in titles),
    )


def _print_launch_speed(run_count: int) -> None:
    baseline_seconds, launch_seconds = (
        min(
            measure_python("-c", _EXIT_AFTER_PAINT_PREAMBLE + program).wall_seconds
            for _ in range(run_count)
        )
        for program in (_BASELINE_WINDOW_PROGRAM, _MAIN_WINDOW_PROGRAM)
    )
    print(
        f"Launch to first paint takes {launch_seconds:.2f} s, "
        f"and {baseline_seconds:.2f} s for an empty pyqtgraph window.\n"
    )


def _print_cochleagram_speed(directory: Path) -> None:
    import parselmouth  # after `require_modules`

    with tempfile.TemporaryDirectory() as temporary_directory:
        audio_path = Path(temporary_directory, "speech.wav")
        _write_concatenated_speech(directory, _COCHLEAGRAM_SECONDS, audio_path)
        samples = read_recording(audio_path).analysis_samples
    sound = parselmouth.Sound(samples, SAMPLE_RATE)
    own_seconds, praat_seconds = (
        min(timeit.repeat(function, timer=time.process_time, number=1, repeat=3))
        for function in (
            lambda: compute_cochleagram(samples),
            lambda: parselmouth.praat.call(sound, "To Cochleagram", 0.01, 0.1, 0.03, 0.03),
        )
    )
    print(
        f"The cochleagram of {format_duration(_COCHLEAGRAM_SECONDS)} takes {own_seconds:.2f} CPU "
        f"seconds, and Praat's {praat_seconds:.2f}.\n"
    )


def print_speeds(
    batch_directory: Path,
    speech_directory: Path,
    durations_seconds: Sequence[int] | None,
    interfaces: Collection[str],
    is_quick: bool,
) -> None:
    """Time a batch of `batch_directory`, and the concatenated mixtures of `speech_directory`."""
    if os.name != "posix":
        raise CochannelError("The speed measurements require Linux or macOS.")
    require_modules("parselmouth", "pytest")
    default_durations = _QUICK_DURATIONS_SECONDS if is_quick else _DEFAULT_DURATIONS_SECONDS
    print(f"On {platform.system()} {platform.machine()}, with {os.process_cpu_count()} cores.\n")
    if "cli" in interfaces:
        _print_batch_speed(batch_directory, 1 if is_quick else _BATCH_RUN_COUNT)
    for interface in dict.fromkeys(interfaces):
        _print_speed_by_length(speech_directory, durations_seconds or default_durations, interface)
    if "window" in interfaces:
        _print_launch_speed(1 if is_quick else _LAUNCH_RUN_COUNT)
    if "python" in interfaces and not is_quick:
        _print_cochleagram_speed(speech_directory)


def add_speed_options(parser: ArgumentParser) -> None:
    """Add the options whose values `print_speeds` takes."""
    parser.add_argument(
        "--quick", dest="is_quick", action="store_true", help="a short run, to check the setup"
    )
    parser.add_argument(
        "--seconds",
        dest="durations_seconds",
        type=build_integer_parser(1, _MAX_DURATION_SECONDS),
        nargs="+",
        metavar="N",
        help="the lengths of audio to time; 3600 is an hour (default: 3 60 600; with --quick: 3)",
    )
    parser.add_argument(
        "--interfaces",
        nargs="+",
        choices=_INTERFACE_TITLES,
        default=list(_INTERFACE_TITLES),
        help="the interfaces to time (default: all)",
    )


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("batch_directory", type=Path, metavar="SET", help="timed as a batch")
    parser.add_argument(
        "speech_directory",
        type=Path,
        nargs="?",
        metavar="LONG_SET",
        help="concatenated to each length (default: SET)",
    )
    add_speed_options(parser)
    args = parser.parse_args()
    directories = args.batch_directory, args.speech_directory or args.batch_directory
    print_speeds(*directories, args.durations_seconds, args.interfaces, args.is_quick)


if __name__ == "__main__":
    run_main(main)
