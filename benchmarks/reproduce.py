"""Draws seeded sets from LibriSpeech, and prints the quality and speed tables as Markdown.

docs/results.md describes the sets. Requires the `test` extra, and for speed Linux or macOS.
"""

import hashlib
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from benchmarks.entry_point import build_integer_parser, create_parser, run_main
from benchmarks.librispeech import TEST_SUBSET, Talker, list_talkers
from benchmarks.librispeech_sets import SET_DESIGNS, draw_mixtures
from benchmarks.scores import print_scores
from benchmarks.speed import add_speed_options, print_speeds
from cochannel_gui import __version__
from cochannel_gui.batch.mix import write_dataset
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.output_directory import OutputDirectory

_MAX_SEED = 2**32 - 1
_FINGERPRINT_LENGTH = 12


def write_sets(talkers: Sequence[Talker], output_directory: Path, seed: int, is_quick: bool) -> str:
    """Write each set to its own subdirectory, and return a hash of the lists of their excerpts."""
    if output_directory.exists() and any(output_directory.iterdir()):
        raise CochannelError(f"--out must be a new or empty directory, got {output_directory}.")
    # Everything is drawn before the first write, so an invalid corpus leaves no partial set.
    mixtures_by_set = {
        name: list(draw_mixtures(talkers, design, design.get_mixture_count(is_quick), seed))
        for name, design in SET_DESIGNS.items()
    }
    fingerprint = hashlib.sha256()
    for name, mixtures in mixtures_by_set.items():
        list(write_dataset(iter(mixtures), OutputDirectory(output_directory / name)))
        fingerprint.update((output_directory / name / "mixtures.csv").read_bytes())
    return fingerprint.hexdigest()[:_FINGERPRINT_LENGTH]


def _parse_arguments(arguments: Sequence[str] | None) -> Namespace:
    parser = create_parser(__doc__)
    parser.add_argument(
        "corpus_directory",
        type=Path,
        metavar="LIBRISPEECH",
        help=f"the directory of a subset, or the corpus root, which selects {TEST_SUBSET}",
    )
    parser.add_argument("--only", choices=("sets", "quality", "speed"), help="skip the other parts")
    parser.add_argument(
        "--out",
        dest="output_directory",
        type=Path,
        metavar="DIR",
        help="keep the sets in this new or empty directory",
    )
    parser.add_argument(
        "--seed", type=build_integer_parser(0, _MAX_SEED), default=0, help="default: 0"
    )
    parser.add_argument(
        "--allow-training-talkers",
        dest="allows_training_talkers",
        action="store_true",
        help=f"accept a subset other than {TEST_SUBSET}, although training may have used it",
    )
    add_speed_options(parser)
    args = parser.parse_args(arguments)
    if args.only == "sets" and not args.output_directory:
        parser.error("--only sets requires --out")
    return args


def main(arguments: Sequence[str] | None = None) -> None:
    args = _parse_arguments(arguments)
    talkers = list_talkers(args.corpus_directory)
    subsets = ", ".join(sorted({talker.subset for talker in talkers}))
    warning = f"The models may have been trained on talkers of {subsets}, which inflates scores."
    if subsets != TEST_SUBSET and not args.allows_training_talkers:
        raise CochannelError(f"{warning} Use {TEST_SUBSET}, or pass --allow-training-talkers.")
    path = args.output_directory
    with nullcontext(path) if path else tempfile.TemporaryDirectory() as directory:
        fingerprint = write_sets(talkers, Path(directory), args.seed, args.is_quick)
        set_directories = {name: Path(directory, name) for name in SET_DESIGNS}
        print(f"# cochannel-gui {__version__}\n")
        print(
            f"Sets drawn from {len(talkers)} talkers of {subsets}, "
            f"with seed {args.seed}. Their fingerprint is `{fingerprint}`.\n"
        )
        if subsets != TEST_SUBSET:
            print(f"**{warning}**\n")
        if args.only in (None, "quality"):
            print("## Quality\n")
            print_scores(list(set_directories.values()))
        if args.only in (None, "speed"):
            print("## Speed\n")
            directories = set_directories["libri"], set_directories["long"]
            print_speeds(*directories, args.durations_seconds, args.interfaces, args.is_quick)


if __name__ == "__main__":
    run_main(main)
