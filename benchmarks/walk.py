"""A long random walk over the window's actions."""

import sys
from pathlib import Path

from benchmarks.entry_point import create_parser, run_main
from benchmarks.window_session import open_window
from tests.ui.random_walk import run_random_walk


def main():
    parser = create_parser(__doc__)
    parser.add_argument("step_count", type=int, nargs="?", default=5000, metavar="STEPS")
    parser.add_argument("seed", type=int, nargs="?", default=0, metavar="SEED")
    parser.add_argument("audio_path", type=Path, nargs="?", metavar="FILE")
    args, uncaught_errors = parser.parse_args(), []

    def record_exception(error_type, error, traceback):
        uncaught_errors.append(error)
        sys.__excepthook__(error_type, error, traceback)

    sys.excepthook = record_exception
    with open_window() as (driver, directory):
        if args.audio_path:
            driver.open_file(args.audio_path)
        else:
            driver.trigger_action("example_same-sex")
        if not driver.document.is_open:
            sys.exit(driver.notice_text)
        run_random_walk(driver, args.step_count, args.seed, directory)
        driver.close_window()
    assert not uncaught_errors, f"uncaught exceptions: {uncaught_errors}"
    print(
        f"{args.step_count} steps: no exception, no stale cache, "
        "and undo restored the initial state."
    )


if __name__ == "__main__":
    run_main(main)
