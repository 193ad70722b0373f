"""Scores two output waveforms, ours or another system's, by every measure in MEASURES."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cochannel_gui.evaluation.alignment import align_estimates
from cochannel_gui.evaluation.comparison import SI_SDRI, SNR, STOI, Measure
from cochannel_gui.evaluation.ground_truth import GroundTruth
from cochannel_gui.evaluation.intelligibility import compute_stoi
from cochannel_gui.evaluation.metrics import (
    compute_si_sdr,
    compute_si_sdr_improvement,
    compute_snr,
    score_best_permutation,
)
from cochannel_gui.io.estimates import list_estimate_notes, read_estimate
from cochannel_gui.utils.arrays import Floats


def score_waveforms(ground_truth: GroundTruth, outputs: Floats) -> dict[Measure, float]:
    """Return the mean scores of `outputs` (2, samples), in the better order of the talkers.

    STOI uses the order of SI-SDR, and is omitted unless it is defined for both sources.
    """
    sources, mixture = ground_truth.sources, ground_truth.recording.analysis_samples
    snrs, _ = score_best_permutation(compute_snr, ground_truth.references, outputs)
    scores = {
        SNR: float(snrs.mean()),
        SI_SDRI: compute_si_sdr_improvement(sources, mixture, outputs),
    }
    _, is_swapped = score_best_permutation(compute_si_sdr, sources, outputs)
    stoi_scores = map(compute_stoi, sources, outputs[::-1] if is_swapped else outputs, strict=True)
    if len(defined_scores := [score for score in stoi_scores if score is not None]) == 2:
        scores[STOI] = float(np.mean(defined_scores))
    return scores


def score_estimate_files(
    ground_truth: GroundTruth, paths: Sequence[Path]
) -> tuple[dict[Measure, float], list[str]]:
    """Return the scores of another system's two outputs, and notes on them."""
    mixture = ground_truth.recording
    estimates = [read_estimate(path, mixture) for path in paths]
    waveforms, notes = align_estimates(
        [estimate.analysis_samples for estimate in estimates], mixture.analysis_samples
    )
    return score_waveforms(ground_truth, waveforms), list_estimate_notes(estimates, mixture) + notes
