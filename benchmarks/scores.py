"""Runs `cochannel separate` on datasets, and scores the files that it writes."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.entry_point import create_parser, require_modules, run_main
from benchmarks.ground_truths import read_ground_truth
from benchmarks.markdown_table import format_mean, print_table
from benchmarks.processes import SEPARATE_ARGUMENTS, run_python
from cochannel_gui.evaluation.comparison import SI_SDRI, SNR, STOI, Measure, ScoreRow, format_score
from cochannel_gui.evaluation.tables import SEX_PAIRS, filter_by_sex_pair
from cochannel_gui.evaluation.waveform_scores import score_waveforms
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.datasets import Mixture, read_dataset
from cochannel_gui.io.output_directory import TALKER_FILE_NAMES

_VARIANT_OPTIONS = ("--features gfcc", "--preset published")
_HEADER = ("Set", "Mixtures", "SI-SDRi, SG", "DG", "Both", "Worst mixture", "SNR", "STOI")


def _score_mixture(mixture: Mixture, result_directory: Path) -> ScoreRow:
    """Score the two files in `result_directory` as written, without compensating for a delay."""
    outputs = [read_recording(result_directory / name) for name in TALKER_FILE_NAMES]
    waveforms = np.stack([output.analysis_samples for output in outputs])
    scores = score_waveforms(read_ground_truth(mixture), waveforms)
    return {"pair": mixture.sex_pair} | {measure.name: score for measure, score in scores.items()}


def _separate_and_score(dataset_directory: Path, options: str) -> list[ScoreRow]:
    mixtures = read_dataset(dataset_directory)
    # In an existing directory, `separate` would reuse the results of earlier code.
    with tempfile.TemporaryDirectory() as directory:
        run_python(
            *SEPARATE_ARGUMENTS, dataset_directory.absolute(), "--out", directory, *options.split()
        )
        return [_score_mixture(mixture, Path(directory, mixture.name)) for mixture in mixtures]


def _format_measure(rows: Sequence[ScoreRow], measure: Measure) -> str:
    scores = [row[measure.name] for row in rows if measure.name in row]
    return format_mean(scores, measure.decimal_count - 1)


def _iter_table_rows(dataset_directories: Sequence[Path]) -> Iterator[list[object]]:
    runs = [(directory, "") for directory in dataset_directories]
    runs += [(dataset_directories[0], options) for options in _VARIANT_OPTIONS]
    for directory, options in runs:
        rows, name = _separate_and_score(directory, options), directory.resolve().name
        yield [
            f"{name}, `{options}`" if options else name,
            len(rows),
            *(_format_measure(filter_by_sex_pair(rows, pair), SI_SDRI) for pair in SEX_PAIRS),
            format_score(min(row[SI_SDRI.name] for row in rows), 1),
            *(_format_measure(rows, measure) for measure in (SNR, STOI)),
        ]


def print_scores(dataset_directories: Sequence[Path]) -> None:
    """Print the scores of each dataset with the defaults, and of the first with each variant."""
    require_modules("pystoi")
    print("Means with 95% confidence intervals. SG pairs are of one sex, and DG pairs of both.\n")
    print_table(_HEADER, _iter_table_rows(dataset_directories))


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument(
        "dataset_directories",
        type=Path,
        nargs="+",
        metavar="SET",
        help=f"the first is also run with {' and with '.join(_VARIANT_OPTIONS)}",
    )
    print_scores(parser.parse_args().dataset_directories)


if __name__ == "__main__":
    run_main(main)
