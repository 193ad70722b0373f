"""Measurements on a dataset that `cochannel evaluate` does not make."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import soxr
from scipy import signal

from benchmarks.energy_fractions import is_in_one_output
from benchmarks.entry_point import create_parser, run_main
from benchmarks.ground_truths import iter_ground_truths
from benchmarks.markdown_table import format_mean, print_table
from benchmarks.scenes import TELEPHONE_FILTER, add_reverberation
from cochannel_gui import separate
from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.edits.grouping_edits import set_lock_states
from cochannel_gui.edits.item_statistics import build_stream_rows, row_to_item
from cochannel_gui.evaluation.metrics import compute_si_sdr_improvement
from cochannel_gui.evaluation.mixtures import scale_to_snr
from cochannel_gui.grouping.search import find_exhaustive_optimum
from cochannel_gui.pipeline.analysis import AnalysisLevel
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.pipeline.sequential_grouping import build_search_problem, search_pending_sections
from cochannel_gui.settings import FeatureKind, Settings, Stage, TalkerMode
from cochannel_gui.tandem.lock_state import LockState

_CORRECTED_STREAM_COUNT = 3


def measure_conditions(ground_truths):
    """Print the SI-SDR improvement in each acoustic condition, against the transformed sources."""
    rng = np.random.default_rng(0)
    transforms = {
        "clean": lambda sources: sources,
        "telephone band": lambda sources: signal.sosfilt(TELEPHONE_FILTER, sources),
        "white noise at 20 dB": lambda sources: sources,  # the noise is added to the mixture
        "0.3 s reverberation": lambda sources: [add_reverberation(s, 0.3, rng) for s in sources],
        "0.6 s reverberation": lambda sources: [add_reverberation(s, 0.6, rng) for s in sources],
        "talkers 10 dB apart": lambda sources: scale_to_snr(*sources, 10),
        "voices raised by 1.5": lambda sources: [soxr.resample(s, 1.5, 1) for s in sources],
    }
    rows = []
    for name, transform_sources in transforms.items():
        improvements = []
        for ground_truth in ground_truths:
            sources = transform_sources(ground_truth.sources)
            mixture = sum(sources)
            noise_rms = 0.1 * mixture.std() * ("noise" in name)
            mixture = mixture + rng.normal(0, noise_rms, len(mixture))
            outputs = separate(mixture, SAMPLE_RATE).talkers
            improvements.append(compute_si_sdr_improvement(sources, mixture, outputs))
        rows.append((name, format_mean(improvements)))
    print_table(("Condition", "SI-SDRi"), rows)


def measure_single_talkers(ground_truths):
    """Print the number of single-talker inputs whose energy stays in one output."""
    outputs = (separate(g.sources[0], SAMPLE_RATE).talkers for g in ground_truths)
    count = sum(map(is_in_one_output, outputs))
    print(f"Single sources with over 95% in one output: {count} of {len(ground_truths)}.\n")


def measure_search(ground_truths):
    """Print how often the genetic search reaches the exhaustive optimum of the first section."""
    settings = Settings(talkers=TalkerMode.TWO)
    separations = [
        separate_recording(ground_truth.recording, settings, AnalysisLevel.ENERGY)
        for ground_truth in ground_truths
    ]
    for features in FeatureKind:
        is_optimal = []
        for separation in separations:
            regrouped = search_pending_sections(
                replace(separation, settings=replace(settings, features=features))
            )
            if (optimum := find_exhaustive_optimum(build_search_problem(regrouped, 0))) is not None:
                is_optimal.append(regrouped.groupings[0].best_fitness[-1] >= optimum - 1e-9)
        print(
            f"Exhaustive optimum found with {features}: {sum(is_optimal)} of {len(is_optimal)}.\n"
        )


def _select_most_uncertain(rows):
    return rows[rows["uncertainty"].argmax()]


def _correct_streams(ground_truth, separation, select_row):
    """Lock streams that `select_row` chooses to their true talkers, regrouping after each."""
    _, is_swapped = ground_truth.compute_scores(separation, Stage.REFINED)
    section_indices = range(len(separation.sections))
    for _ in range(_CORRECTED_STREAM_COUNT):
        rows = np.concatenate([build_stream_rows(separation, i) for i in section_indices])
        unlocked_rows = rows[rows["lock_state"] == LockState.UNLOCKED]
        if not len(unlocked_rows):
            break
        item = row_to_item(select_row(unlocked_rows))
        section = separation.sections[item.section_index]
        talker_index = int(ground_truth.find_stream_talkers(section, is_swapped)[item.index])
        locked_separation = set_lock_states(separation, {item: LockState(talker_index)})
        separation = search_pending_sections(locked_separation)
    return separation


def measure_inspection(ground_truths):
    """Print how much of the difference to ideal grouping a few corrections recover."""
    rng = np.random.default_rng(0)
    scores = []
    for ground_truth in ground_truths:
        automatic = separate_recording(ground_truth.recording, Settings(), AnalysisLevel.ENERGY)
        separations = (
            automatic,
            _correct_streams(ground_truth, automatic, rng.choice),
            _correct_streams(ground_truth, automatic, _select_most_uncertain),
            ground_truth.apply_ideal_grouping(automatic),
        )
        scores.append(
            [ground_truth.compute_scores(s, Stage.REFINED)[0].mean() for s in separations]
        )
    names = ("None", "Three at random", "The three most doubtful", "All, ideally grouped")
    means = np.mean(scores, axis=0)
    rows = (
        (name, f"{mean:.2f}", f"{(mean - means[0]) / (means[-1] - means[0]):.0%}")
        for name, mean in zip(names, means, strict=True)
    )
    print_table(("Streams checked", "SI-SDRi", "Share of the gap closed"), rows)


def main():
    """Run the measurements that the command line names."""
    measurements = {
        "conditions": measure_conditions,
        "solo": measure_single_talkers,
        "search": measure_search,
        "inspection": measure_inspection,
    }
    parser = create_parser(__doc__)
    parser.add_argument("dataset_directory", type=Path, metavar="SET")
    parser.add_argument("names", nargs="*", choices=measurements, help="default: all")
    args = parser.parse_args()
    ground_truths = list(iter_ground_truths(args.dataset_directory))
    for name in args.names or measurements:
        measurements[name](ground_truths)


if __name__ == "__main__":
    run_main(main)
