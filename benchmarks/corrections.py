"""What three range corrections gain, when a simulated listener follows the app's doubts.

The listener takes the next doubtful time, as Shift+N offers it, and gives it to the talker who
speaks there. Where both do, they shorten it to the one talker's stretch that sounds most wrong.
They never lengthen it, and an offer counts even if it was right or cannot be corrected.
"""

from itertools import islice
from pathlib import Path

import numpy as np
from scipy import ndimage

from benchmarks.conversations import generate_conversations
from benchmarks.entry_point import create_parser, run_main
from benchmarks.ground_truths import iter_ground_truths
from benchmarks.markdown_table import print_table
from cochannel_gui.auditory.filterbank import FRAME_RATE, HOP_LENGTH
from cochannel_gui.edits.doubtful_ranges import find_unvisited_range
from cochannel_gui.edits.range_edits import RangeAssignment, assign_ranges
from cochannel_gui.evaluation.ground_truth import GroundTruth
from cochannel_gui.pipeline.analysis import AnalysisLevel
from cochannel_gui.pipeline.refined_waveforms import render_refined_talkers
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.settings import Settings, Stage
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.utils.arrays import find_true_runs

_CORRECTION_COUNT = 3
_AUDIBLE_POWER = 0.01  # over 50 ms, relative to the square of the recording's level


def _compute_hop_power(waveforms):
    sample_count = waveforms.shape[1] // HOP_LENGTH * HOP_LENGTH
    return np.square(waveforms[:, :sample_count]).reshape(2, -1, HOP_LENGTH).mean(axis=2)


def _correct_range(ground_truth, separation, time_range):
    _, is_swapped = ground_truth.compute_scores(separation, Stage.REFINED)
    sources, recording = np.roll(ground_truth.sources, is_swapped, axis=0), separation.recording
    outputs = render_refined_talkers(separation, 0, recording.frame_count)[:, : sources.shape[1]]
    start, stop = (round(seconds * FRAME_RATE) for seconds in time_range)
    errors = _compute_hop_power(outputs - sources).sum(axis=0)[start:stop]
    power = ndimage.uniform_filter1d(_compute_hop_power(sources), 5)[:, start:stop]
    is_speaking = power > _AUDIBLE_POWER * recording.level**2
    stretches = [
        (errors[first:last].sum(), start + first, start + last, talker)
        for talker in (0, 1)
        for first, last in find_true_runs(~is_speaking[1 - talker])
        if is_speaking[talker, first:last].any()
    ]
    if not stretches:
        return separation
    _, start, stop, talker = max(stretches)
    assignment = RangeAssignment(start / FRAME_RATE, stop / FRAME_RATE, LockState(talker))
    return search_pending_sections(assign_ranges(separation, [assignment]))


def _measure_recording(ground_truth):
    """Return the SI-SDR improvement at first, after each correction, and ideally grouped."""
    visited_ranges = []
    results = [separate_recording(ground_truth.recording, Settings(), AnalysisLevel.ENERGY)]
    for _ in range(_CORRECTION_COUNT):
        separation = results[-1]
        if time_range := find_unvisited_range(separation, visited_ranges):
            visited_ranges.append(time_range)
            separation = _correct_range(ground_truth, separation, time_range)
        results.append(separation)
    results.append(ground_truth.apply_ideal_grouping(results[0]))
    return [ground_truth.compute_scores(result, Stage.REFINED)[0].mean() for result in results]


def _iter_simulated_calls(speech_directory):
    for conversation in islice(generate_conversations(speech_directory), 0, None, 2):
        yield GroundTruth(conversation.to_recording(), tuple(conversation.sources))


def main():
    """Print each recording's scores in dB, then their means and medians."""
    parser = create_parser(__doc__)
    parser.add_argument("directory", type=Path, metavar="SET", help="a dataset of conversations")
    parser.add_argument(
        "--validation",
        action="store_true",
        help="SET is the training speech; simulate calls of its validation talkers",
    )
    args = parser.parse_args()
    iter_cases = _iter_simulated_calls if args.validation else iter_ground_truths
    rows = list(map(_measure_recording, iter_cases(args.directory)))
    summary = {"Mean": np.mean(rows, axis=0), "Median": np.median(rows, axis=0)}
    print_table(
        ("Corrections", "None", *range(1, _CORRECTION_COUNT + 1), "Ideally grouped"),
        (
            (title, *(f"{score:.1f}" for score in scores))
            for title, scores in (dict(enumerate(rows, 1)) | summary).items()
        ),
    )


if __name__ == "__main__":
    run_main(main)
