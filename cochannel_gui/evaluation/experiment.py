"""Hu & Wang's experiment on one mixture.

A score's key is "measure/streams/method". The streams are ESS (estimated) or ISS (ideal), and the
method is Proposed, ISG (ideal sequential grouping) or BM (the speaker-model baseline).
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Separation
from cochannel_gui.evaluation.baseline import Baseline
from cochannel_gui.evaluation.ground_truth import GroundTruth
from cochannel_gui.evaluation.metrics import compute_snr, score_best_permutation
from cochannel_gui.evaluation.waveform_scores import score_waveforms
from cochannel_gui.pipeline.analysis import AnalysisLevel, assign_segment_units
from cochannel_gui.pipeline.linking import build_separation
from cochannel_gui.pipeline.masks import compute_masks
from cochannel_gui.pipeline.refined_waveforms import render_refined_talkers
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.settings import FeatureKind, Settings, Stage, TalkerMode, UnvoicedRule
from cochannel_gui.unvoiced.segments import find_onset_offset_segments
from cochannel_gui.utils.arrays import Floats, slice_with_padding

UNVOICED_OVERLAP_KEY = "unvoiced_unvoiced_share"
# The penalty is a step, because the ideal contours of one talker never overlap.
_IDEAL_PENALTY_A = -10.0
_IDEAL_PENALTY_B = 0.5


def _compute_unvoiced_gain(ground_truth: GroundTruth, outputs: Floats) -> float:
    """Return the mean SNR gain in dB over the samples in which each source is unvoiced.

    `outputs` (2, samples) must be in the order of the sources.
    """
    mixture = ground_truth.recording.analysis_samples
    gains = []
    for reference, output, pitch in zip(
        ground_truth.references, outputs, ground_truth.pitch, strict=True
    ):
        is_unvoiced = np.repeat(pitch == 0, HOP_LENGTH)[HOP_LENGTH // 2 :][: len(mixture)]
        output_snr = compute_snr(reference[is_unvoiced], output[is_unvoiced])
        input_snr = compute_snr(reference[is_unvoiced], mixture[is_unvoiced])
        gains.append(output_snr - input_snr)
    return float(np.mean(gains))


def _compute_published_measures(
    ground_truth: GroundTruth, separation: Separation
) -> dict[str, float]:
    """Return the paper's three measures of the binary masks, in dB."""
    frame_count, references = ground_truth.recording.frame_count, ground_truth.references
    masks = [
        compute_masks(separation, stage, 0, frame_count) for stage in (Stage.VOICED, Stage.UNVOICED)
    ]
    voiced_outputs, outputs = ground_truth.apply_mask(np.stack(masks))
    voiced_snrs, _ = score_best_permutation(compute_snr, references, voiced_outputs)
    overall_snrs, is_swapped = score_best_permutation(compute_snr, references, outputs)
    ordered_outputs = outputs[::-1] if is_swapped else outputs
    return {
        "voiced": float(voiced_snrs.mean()),
        "unvoiced_gain": _compute_unvoiced_gain(ground_truth, ordered_outputs),
        "overall": float(overall_snrs.mean()),
    }


def _compute_unvoiced_overlap_fraction(ground_truth: GroundTruth) -> float:
    """Return the fraction of the sources' unvoiced energy in frames where both are unvoiced."""
    pitch = ground_truth.pitch
    frame_count = pitch.shape[1]
    start = -(HOP_LENGTH // 2)
    padded_sources = [
        slice_with_padding(source, start, start + frame_count * HOP_LENGTH)
        for source in ground_truth.sources
    ]
    frame_energy = np.square(padded_sources).reshape(2, frame_count, HOP_LENGTH).sum(axis=2)
    unvoiced_energy = frame_energy * (pitch == 0)
    return float(unvoiced_energy[:, ~pitch.any(axis=0)].sum() / (unvoiced_energy.sum() + 1e-20))


def _score_refined_stage(ground_truth: GroundTruth, separation: Separation) -> dict[str, float]:
    recording = ground_truth.recording
    mixture = recording.analysis_samples
    outputs = render_refined_talkers(separation, 0, recording.frame_count)[:, : len(mixture)]
    scores = score_waveforms(ground_truth, outputs)
    return {measure.get_key(): score for measure, score in scores.items()}


def build_proposed_settings(settings: Settings) -> dict[str, Settings]:
    """Return the settings of the Proposed rows of the published tables, by kind of stream."""
    estimated_settings = replace(
        settings,
        features=FeatureKind.GFCC,
        talkers=TalkerMode.TWO,
        unvoiced_rule=UnvoicedRule.PUBLISHED,
    )
    ideal_settings = replace(estimated_settings, a=_IDEAL_PENALTY_A, b=_IDEAL_PENALTY_B)
    return {"ESS": estimated_settings, "ISS": ideal_settings}


def _run_published_method(
    ground_truth: GroundTruth, separation: Separation, settings: Settings
) -> dict[str, Separation]:
    """Group the estimated streams of `separation` (ESS) and the ideal streams (ISS) by GFCC."""
    sections: dict[str, list[Section]] = {"ESS": [], "ISS": []}
    for section in separation.sections:
        onset_offset_segments = find_onset_offset_segments(section.levels)
        sections["ESS"].append(assign_segment_units(section, onset_offset_segments))
        sections["ISS"].append(ground_truth.build_ideal_section(section, onset_offset_segments))
    return {
        kind: search_pending_sections(
            build_separation(ground_truth.recording, sections[kind], proposed_settings)
        )
        for kind, proposed_settings in build_proposed_settings(settings).items()
    }


def score_mixture(
    ground_truth: GroundTruth,
    settings: Settings,
    baseline: Baseline | None = None,
    talker_ids: Sequence[str] = (),
) -> dict[str, float]:
    """Return every score of one mixture by its key. The BM scores require `baseline`."""
    default = separate_recording(ground_truth.recording, settings, AnalysisLevel.ENERGY)
    scores = _score_refined_stage(ground_truth, default)
    scores[UNVOICED_OVERLAP_KEY] = _compute_unvoiced_overlap_fraction(ground_truth)
    for stream_kind, proposed in _run_published_method(ground_truth, default, settings).items():
        separations = {
            "Proposed": proposed,
            "ISG": ground_truth.apply_ideal_grouping(proposed, includes_segments=True),
        }
        if baseline:
            separations["BM"] = baseline.group_streams(proposed, talker_ids)
        for method, separation in separations.items():
            for measure, value in _compute_published_measures(ground_truth, separation).items():
                scores[f"{measure}/{stream_kind}/{method}"] = value
    return scores
