"""Scores on the talkers that are held out from training. Tune against this.

SPEECH has a directory for each talker, and `validation.txt` and `talkers.csv` (talker, sex)
beside it. scenes.py defines the kinds.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.energy_fractions import compute_energy_fractions, is_in_one_output
from benchmarks.entry_point import create_parser, run_main
from benchmarks.markdown_table import print_table
from benchmarks.scenes import MIXTURE_KINDS, SINGLE_TALKER_KINDS, generate_mixtures
from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.core.mixdown import array_to_recording
from cochannel_gui.evaluation.ground_truth import GroundTruth
from cochannel_gui.evaluation.metrics import compute_si_sdr_improvement
from cochannel_gui.evaluation.tables import SEX_PAIRS
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.pipeline.waveforms import render_talkers
from cochannel_gui.settings import FeatureKind, Settings, Stage


def _render_outputs(mixture, separation, stage):
    """Return the outputs (2, samples) over the range of the sources, which excludes any intro."""
    outputs = render_talkers(separation, stage, 0, len(mixture.samples))
    return outputs[:, -mixture.sources.shape[1] :]


def _is_guest_separated(mixture, outputs):
    """Return whether the host is in one output, and the guest's turn mostly in the other."""
    is_guest = mixture.sources[1] != 0
    host_fractions = compute_energy_fractions(outputs[:, ~is_guest])
    guest_fractions = compute_energy_fractions(outputs[:, is_guest])
    return host_fractions.max() > 0.97 and guest_fractions[host_fractions.argmin()] > 0.8


def _compute_improvements(mixture, separation, stage, includes_true_pitch):
    """Return the SI-SDR improvement in dB of `separation` and of its oracles, by row title."""
    sources = mixture.sources
    intro_sample_count = len(mixture.samples) - sources.shape[1]
    padded_sources = np.pad(sources, ((0, 0), (intro_sample_count, 0)))
    ground_truth = GroundTruth(separation.recording, tuple(padded_sources))
    variants = {
        "SI-SDRi": separation,
        "ideally grouped": ground_truth.apply_ideal_grouping(separation),
    }
    if includes_true_pitch:
        ideal_sections = tuple(map(ground_truth.build_ideal_section, separation.sections))
        ideal_separation = replace(separation, sections=ideal_sections)
        variants["true pitch"] = ground_truth.apply_ideal_grouping(ideal_separation)
    return {
        title: compute_si_sdr_improvement(
            sources, sources.sum(axis=0), _render_outputs(mixture, variant, stage)
        )
        for title, variant in variants.items()
    }


def _score_mixture(kind, mixture, args):
    recording = array_to_recording(mixture.samples, SAMPLE_RATE)
    settings, stage = Settings(features=args.features), Stage(args.stage)
    separation = separate_recording(recording, settings, round_count=args.rounds)
    scores = {"third voice noted": bool(separation.third_talker_note)}
    if kind in SINGLE_TALKER_KINDS:
        outputs = _render_outputs(mixture, separation, stage)
        return scores | {"in one output": is_in_one_output(outputs)}
    if kind == "guest":
        outputs = _render_outputs(mixture, separation, stage)
        return scores | {"guest found": _is_guest_separated(mixture, outputs)}
    return scores | _compute_improvements(mixture, separation, stage, args.true_pitch)


def _iter_rows(args):
    for kind in args.kinds:
        mixtures = generate_mixtures(args.speech_directory, kind)
        rows = [_score_mixture(kind, mixture, args) for mixture in mixtures]
        for name in rows[0]:
            values = np.array([row[name] for row in rows])
            means = values[::2].mean(), values[1::2].mean(), values.mean()
            yield kind, name, *(f"{mean:.2f}" for mean in means)


def main():
    """Print the mean scores of each kind for same-sex pairs, different-sex pairs and all."""
    parser = create_parser(__doc__)
    parser.add_argument("speech_directory", type=Path, metavar="SPEECH")
    parser.add_argument("--kinds", nargs="+", choices=MIXTURE_KINDS, default=list(MIXTURE_KINDS))
    parser.add_argument("--features", choices=FeatureKind, default=FeatureKind.LEARNED)
    parser.add_argument("--stage", choices=Stage, default=Stage.REFINED)
    parser.add_argument("--rounds", type=int, default=0)
    parser.add_argument("--true-pitch", action="store_true", help="also score the sources' pitch")
    print_table(("Kind", "Measure", *SEX_PAIRS), _iter_rows(parser.parse_args()))


if __name__ == "__main__":
    run_main(main)
