"""The `cochannel` command.

Modules that load NumPy are imported inside the commands, after `main` has limited the threads.
"""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import cache
from itertools import tee
from pathlib import Path
from typing import Any

from cochannel_gui import __version__
from cochannel_gui.batch.arguments import (
    add_evaluate_options,
    add_mix_options,
    add_output_options,
    add_separate_options,
)
from cochannel_gui.errors import CochannelError, escape_undecodable, format_error
from cochannel_gui.settings import PRESET_SETTINGS, PRESET_STAGES, SETTINGS, Settings, Stage
from cochannel_gui.utils.thread_limits import limit_library_threads

_INTERRUPTED_EXIT_STATUS = 130  # 128 + SIGINT


# fmt: off
def _build_parser() -> ArgumentParser:
    commands = (
        ("separate", add_separate_options, _run_separate,
         "write each talker of each recording to DIR/NAME/"),
        ("mix", add_mix_options, _run_mix,
         "mix two files, or make a set from a folder of talkers"),
        ("evaluate", add_evaluate_options, _run_evaluate, "fill the published tables for a set"),
    )
    parser = ArgumentParser("cochannel", description="Separate two talkers on one channel.")
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, add_options, run_command, text in commands:
        subparser = subparsers.add_parser(name, help=text, description=text, allow_abbrev=False)
        subparser.set_defaults(run_command=run_command)
        add_output_options(subparser)
        add_options(subparser)
    return parser
# fmt: on


def _build_settings(args: Namespace) -> Settings:
    values = {keyword: getattr(args, keyword) for keyword in SETTINGS}
    return PRESET_SETTINGS[args.preset].with_values(values)


def _with_progress_bar[Item](items: Iterable[Item], item_count: int) -> Iterable[Item]:
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # the monitor would be a second thread
    return tqdm(items, total=item_count, unit="file", disable=item_count == 1, mininterval=1)


@cache  # each note is printed once
def _print_note(text: str) -> None:
    from tqdm import tqdm

    tqdm.write(escape_undecodable(text), sys.stderr)


def _report_rows(rows: Iterable[dict[str, Any]], row_count: int, output_directory: Path) -> int:
    """Consume `rows`, print their errors and notes, and return the exit status."""
    failure_count = 0
    for row in _with_progress_bar(rows, row_count):
        failure_count += "error" in row
        if message := row.get("error") or row.get("notes"):
            has_file_name = escape_undecodable(Path(row["input"]).name) in message
            _print_note(message if has_file_name else f"{row['input']}: {message}")
    if failure_count < row_count:
        print(f"Wrote {row_count - failure_count} of {row_count} to {output_directory}")
    return int(failure_count > 0)


def _run_separate(args: Namespace) -> int:
    from cochannel_gui.batch.exports import ExportOptions
    from cochannel_gui.batch.runner import WorkerOptions
    from cochannel_gui.batch.separate import SeparateJob, find_inputs, separate_files
    from cochannel_gui.io.audio.writer import SampleFormat
    from cochannel_gui.io.output_directory import OutputDirectory

    annotation_path = args.annotation_path and args.annotation_path.absolute()
    job = SeparateJob(
        OutputDirectory(args.output_directory, args.overwrite),
        _build_settings(args),
        Stage(args.stage or PRESET_STAGES[args.preset]),
        args.channel,
        args.round_count,
        args.track,
        SampleFormat.PCM16 if args.sample_format == "pcm16" else SampleFormat.FLOAT32,
        ExportOptions(frozenset(args.export_kinds), annotation_path, args.shortest_pause_seconds),
    )
    input_paths = find_inputs(args.input_paths, _print_note)
    worker_options = WorkerOptions(args.job_count, args.scheduler_address)
    with closing(separate_files(input_paths, job, worker_options)) as rows:
        return _report_rows(rows, len(input_paths), args.output_directory)


def _run_mix(args: Namespace) -> int:
    from cochannel_gui.batch.mix import mix_files, mix_talkers, write_dataset
    from cochannel_gui.io.output_directory import OutputDirectory

    paths = args.input_paths
    if len(paths) == 2:
        mixture_count = 1
        mixtures = mix_files(paths[0], paths[1], args.snr_db, args.output_directory, _print_note)
    elif len(paths) == 1 and paths[0].is_dir():
        mixture_count = args.mixture_count
        mixtures = mix_talkers(
            paths[0], mixture_count, args.seconds, args.snr_db, args.seed, _print_note
        )
    else:
        actual = paths[0] if len(paths) == 1 else f"{len(paths)} paths"
        raise CochannelError(
            "INPUT must be two files, or one directory with a subdirectory for each talker, "
            f"got {actual}."
        )
    output_directory = OutputDirectory(args.output_directory, args.overwrite)
    names = list(_with_progress_bar(write_dataset(mixtures, output_directory), mixture_count))
    summary = names[0] if mixture_count == 1 else mixture_count
    print(f"Wrote {summary} to {args.output_directory / 'mix'}")
    return 0


def _run_evaluate(args: Namespace) -> int:
    from cochannel_gui.batch import evaluate
    from cochannel_gui.batch.runner import WorkerOptions
    from cochannel_gui.io.datasets import read_dataset
    from cochannel_gui.io.estimates import find_systems
    from cochannel_gui.io.output_directory import OutputDirectory

    mixtures = read_dataset(args.dataset_directory)
    print(f"Evaluating {mixtures[0].path.parent}")
    systems = find_systems(args.named_directories, mixtures, _print_note)
    output_directory = OutputDirectory(args.output_directory, args.overwrite)
    job = evaluate.create_evaluate_job(
        output_directory,
        _build_settings(args),
        args.enrollment_directory,
        args.background_directory,
    )
    if job.baseline is None:
        print(evaluate.NO_BASELINE_NOTE)
    worker_options = WorkerOptions(args.job_count, args.scheduler_address)
    rows, scored_rows = tee(
        evaluate.evaluate_mixtures(mixtures, job, worker_options, _print_note, systems)
    )
    exit_status = _report_rows(rows, len(mixtures), args.output_directory)
    return int(exit_status or any(evaluate.list_unscored_systems(r, systems) for r in scored_rows))


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command in `arguments`, by default `sys.argv[1:]`, and return the exit status."""
    args = _build_parser().parse_args(arguments)
    limit_library_threads()
    _print_note.cache_clear()
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack a path's characters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return int(args.run_command(args))
    except (CochannelError, OSError, MemoryError) as error:
        print(format_error(error), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. Run the same command again to resume.", file=sys.stderr)
        return _INTERRUPTED_EXIT_STATUS


if __name__ == "__main__":
    sys.exit(main())
