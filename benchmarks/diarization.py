"""The diarization error of the turns, with overlap included, as NIST defines it."""

from pathlib import Path

import numpy as np

from benchmarks.conversations import generate_conversations
from benchmarks.entry_point import create_parser, run_main
from benchmarks.markdown_table import print_table
from cochannel_gui.core.turns import Turn
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.labels.rttm import get_recording_tiers, parse_rttm
from cochannel_gui.io.text import read_text_file
from cochannel_gui.pipeline.analysis import AnalysisLevel
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.pipeline.turns import find_turns
from cochannel_gui.settings import Settings

_STEPS_PER_SECOND = 1000
COLLAR_SECONDS = 0.25  # in total, centered on each boundary, as pyannote.metrics counts it


def _rasterize_turns(turns, step_count):
    is_speaking = np.zeros((2, step_count), bool)
    for start, end, talker_index in turns:
        steps = slice(round(start * _STEPS_PER_SECOND), round(end * _STEPS_PER_SECOND))
        is_speaking[talker_index, steps] = True
    return is_speaking


def compute_diarization_errors(reference_turns, turns):
    """Return the missed, falsely detected and confused fractions of the reference's speech."""
    step_count = round(max(end for _, end, _ in [*reference_turns, *turns]) * _STEPS_PER_SECOND)
    collars = [
        (max(time - COLLAR_SECONDS / 2, 0), time + COLLAR_SECONDS / 2, 0)
        for turn in reference_turns
        for time in turn[:2]
    ]
    is_scored = ~_rasterize_turns(collars, step_count)[0]
    expected, actual = (
        _rasterize_turns(t, step_count)[:, is_scored] for t in (reference_turns, turns)
    )
    surplus = actual.sum(axis=0) - expected.sum(axis=0)
    missed, false_alarm = np.maximum(-surplus, 0).sum(), np.maximum(surplus, 0).sum()
    correct = max((expected & actual).sum(), (expected & actual[::-1]).sum())
    return np.array([missed, false_alarm, expected.sum() - missed - correct]) / expected.sum()


def _read_reference_turns(rttm_path, recording_name):
    tiers = read_text_file(
        rttm_path, lambda text: get_recording_tiers(parse_rttm(text, ("", "")), recording_name)
    )
    if len(tiers) > 2:
        raise CochannelError(f"{rttm_path} must have at most 2 speakers, got {len(tiers)}.")
    return [
        Turn(start, end, talker_index)
        for talker_index, tier in enumerate(tiers)
        for start, end, _ in tier.annotations
    ]


def main():
    """Print the mean errors, and the numbers of turns."""
    parser = create_parser(__doc__)
    parser.add_argument(
        "input_path",
        type=Path,
        metavar="INPUT",
        help="a recording of two talkers; without RTTM, the training speech, "
        "to simulate conversations of its validation talkers",
    )
    parser.add_argument("rttm_path", type=Path, nargs="?", metavar="RTTM", help="the reference")
    args = parser.parse_args()
    if args.rttm_path:
        recording = read_recording(args.input_path)
        cases = [(recording, _read_reference_turns(args.rttm_path, recording.name))]
    else:
        cases = ((c.to_recording(), c.turns) for c in generate_conversations(args.input_path))
    errors, turn_counts = [], np.zeros(2, int)
    for recording, reference_turns in cases:
        turns = find_turns(separate_recording(recording, Settings(), AnalysisLevel.SLOTS)).sequence
        errors.append(compute_diarization_errors(reference_turns, turns))
        turn_counts += len(turns), len(reference_turns)
    means = np.mean(errors, axis=0)
    header = "Missed", "False", "Confused", "Error", "Turns", "Reference turns"
    print_table(header, [(*(f"{mean:.1%}" for mean in (*means, means.sum())), *turn_counts)])


if __name__ == "__main__":
    run_main(main)
