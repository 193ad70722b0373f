"""BM: grouping by speaker models (Shao & Wang 2009), with missing channels reconstructed."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from cochannel_gui.auditory.cochleagram import compute_cochleagram
from cochannel_gui.auditory.gfcc import DCT_MATRIX, compute_loudness
from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Grouping, Separation
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.datasets import find_audio_files, find_talker_files
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.utils.arrays import Bools, Floats, Ints

_MAX_SPEAKER_COMPONENT_COUNT = 64
_MAX_PRIOR_COMPONENT_COUNT = 256
_MIN_FRAMES_PER_COMPONENT = 30
_MAX_TRAINING_FRAME_COUNT = 40_000  # for each model
_MAX_TRAINING_FILE_COUNT = 300  # for each model
_MIN_SPEECH_ENERGY_RATIO = 0.002  # of a frame's energy to the mean of its file
_MAX_SAME_TALKER_OVERLAP_FRAMES = 3  # one talker's contours can overlap this much by chance


class DiagonalGmm(NamedTuple):
    """A Gaussian mixture model with diagonal covariances."""

    log_weights: Floats  # (components,)
    means: Floats  # (components, dimensions)
    variances: Floats  # (components, dimensions)


def _fit_gmm(features: Floats, max_component_count: int) -> DiagonalGmm:
    """Fit a model to `features` (frames, dimensions), with a fixed seed."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    component_count = max(1, min(max_component_count, len(features) // _MIN_FRAMES_PER_COMPONENT))
    model = GaussianMixture(
        component_count, covariance_type="diag", reg_covar=1e-3, max_iter=20, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(features)
    return DiagonalGmm(np.log(model.weights_), model.means_, model.covariances_)


def _sample_speech_frames(paths: Sequence[Path]) -> Floats:
    """Return a seeded sample of the files' GF vectors, as float64 (frames, channels).

    The speech is scaled to the level that each of two equally loud talkers has in a mixture.
    """
    rng = np.random.default_rng(0)
    file_indices = rng.permutation(len(paths))[:_MAX_TRAINING_FILE_COUNT].tolist()
    sampled_frames = []
    for index in file_indices:
        recording = read_recording(paths[index])
        energy = compute_cochleagram(recording.analysis_samples) / (2 * recording.level**2)
        frame_energy = energy.sum(axis=1)
        is_speech = frame_energy >= _MIN_SPEECH_ENERGY_RATIO * frame_energy.mean()
        shuffled_frames = rng.permutation(compute_loudness(energy[is_speech]))
        sampled_frames.append(shuffled_frames[: _MAX_TRAINING_FRAME_COUNT // len(file_indices)])
    return np.concatenate(sampled_frames, dtype=float)


def reconstruct_features(
    prior: DiagonalGmm, loudness: Floats, is_present: Bools
) -> tuple[Floats, Floats]:
    """Return the GFCC of partly observed GF vectors and their variances, both (frames, 30).

    `loudness` and `is_present` are (frames, channels). A missing channel takes its posterior mean
    and variance under `prior`, given the channels that are present.
    """
    observed = loudness * is_present
    precisions = 1 / prior.variances
    constant_terms = prior.means**2 * precisions + np.log(prior.variances)
    deviances = (
        observed**2 @ precisions.T
        - 2 * observed @ (prior.means * precisions).T
        + is_present @ constant_terms.T
    )
    log_joint = prior.log_weights - 0.5 * deviances
    posterior = np.exp(log_joint - logsumexp(log_joint, axis=1, keepdims=True))
    means = posterior @ prior.means
    variances = posterior @ (prior.variances + prior.means**2) - means**2
    features = np.where(is_present, loudness, means) @ DCT_MATRIX
    return features, (variances * ~is_present) @ DCT_MATRIX**2


def _compute_log_likelihood(
    model: DiagonalGmm, features: Floats, feature_variances: Floats
) -> float:
    """Return the sum over frames, up to a constant, with uncertainty decoding."""
    variances = model.variances + feature_variances[:, None]
    deviances = ((features[:, None] - model.means) ** 2 / variances + np.log(variances)).sum(axis=2)
    return float(logsumexp(model.log_weights - 0.5 * deviances, axis=1).sum())


def assign_with_overlap_constraint(log_likelihood_ratios: Floats, overlaps: Ints) -> Ints:
    """Return each stream's talker index as int8 (streams,), where 0 is the target.

    Each connected component of the overlap graph is two-colored breadth first, and the color
    with the greater sum of `log_likelihood_ratios` (streams,) goes to the target. `overlaps` is
    (3, pairs), as `Section.overlaps`.
    """
    neighbors: list[list[int]] = [[] for _ in log_likelihood_ratios]
    for first_index, second_index, frame_count in overlaps.T.tolist():
        if frame_count > _MAX_SAME_TALKER_OVERLAP_FRAMES:
            neighbors[first_index].append(second_index)
            neighbors[second_index].append(first_index)
    talker_indices = np.full(len(neighbors), UNASSIGNED, np.int8)
    for root_index in range(len(neighbors)):
        if talker_indices[root_index] != UNASSIGNED:
            continue
        talker_indices[root_index] = 0
        component = [root_index]
        for stream_index in component:  # also the queue: it grows during the iteration
            unvisited = [i for i in neighbors[stream_index] if talker_indices[i] == UNASSIGNED]
            talker_indices[unvisited] = 1 - talker_indices[stream_index]
            component += unvisited
        signs = 1 - 2 * talker_indices[component]
        talker_indices[component] ^= log_likelihood_ratios[component] @ signs < 0
    return talker_indices


@dataclass(frozen=True)
class Baseline:
    """The trained models of BM."""

    target_models: dict[str, DiagonalGmm]  # of GFCC, by enrolled talker ID
    background_model: DiagonalGmm  # of GFCC, for any other talker
    prior: DiagonalGmm  # of GF vectors, for reconstruction

    def group_streams(self, separation: Separation, talker_ids: Sequence[str]) -> Separation:
        """Return `separation` with its streams and segments grouped, and the target first.

        The target is the most likely of `talker_ids`, or of all enrolled talkers if none of those
        is enrolled.
        """
        enrolled_ids = [talker_id for talker_id in talker_ids if talker_id in self.target_models]
        candidate_ids = enrolled_ids or list(self.target_models)
        candidate_scores = np.zeros(len(candidate_ids))
        assignments_by_section = []
        for section in separation.sections:
            ratios = self._compute_log_likelihood_ratios(
                section, section.stream_units, len(section.streams), candidate_ids
            )
            assignments = [assign_with_overlap_constraint(row, section.overlaps) for row in ratios]
            assignments_by_section.append(assignments)
            candidate_scores += (ratios * (np.array(assignments) == 0)).sum(axis=1)
        target_index = int(candidate_scores.argmax())
        target_id = candidate_ids[target_index]
        return replace(
            separation,
            sections=tuple(self._assign_segments(s, target_id) for s in separation.sections),
            groupings=tuple(Grouping(a[target_index]) for a in assignments_by_section),
        )

    def _assign_segments(self, section: Section, target_id: str) -> Section:
        """Override each segment's talker: 1 if the background is more likely, otherwise 0."""
        (ratios,) = self._compute_log_likelihood_ratios(
            section, section.segment_units, section.segment_count, [target_id]
        )
        overrides = dict(enumerate((ratios < 0).astype(int).tolist()))
        return replace(section, segment_overrides=overrides)

    def _compute_log_likelihood_ratios(
        self, section: Section, unit_map: Ints, item_count: int, talker_ids: Sequence[str]
    ) -> Floats:
        """Return the ratios (talkers, items) of each talker's model to the background model.

        `unit_map` (frames, channels) numbers the items, which are streams or segments, from 1.
        """
        loudness = compute_loudness(section.energy)
        models = [self.target_models[talker_id] for talker_id in talker_ids]
        ratios = np.zeros((len(models), item_count))
        for index in range(item_count):
            is_present = unit_map == index + 1
            if (has_units := is_present.any(axis=1)).any():
                features, variances = reconstruct_features(
                    self.prior, loudness[has_units], is_present[has_units]
                )
                ratios[:, index] = [_compute_log_likelihood(m, features, variances) for m in models]
                ratios[:, index] -= _compute_log_likelihood(
                    self.background_model, features, variances
                )
        return ratios


def train_baseline(enrollment_directory: Path, background_directory: Path) -> Baseline:
    """Fit a model for each subdirectory of `enrollment_directory`, and the shared models."""
    paths_by_talker = find_talker_files(enrollment_directory)
    background_paths = find_audio_files(background_directory)
    if not paths_by_talker:
        raise CochannelError(
            "--enrol must have a subdirectory of audio for each talker, "
            f"found none in {enrollment_directory}."
        )
    if not background_paths:
        raise CochannelError(
            f"--background must contain audio files, found none in {background_directory}."
        )
    background_frames = _sample_speech_frames(background_paths)
    target_models = {
        talker_id: _fit_gmm(_sample_speech_frames(paths) @ DCT_MATRIX, _MAX_SPEAKER_COMPONENT_COUNT)
        for talker_id, paths in paths_by_talker.items()
    }
    return Baseline(
        target_models,
        _fit_gmm(background_frames @ DCT_MATRIX, _MAX_SPEAKER_COMPONENT_COUNT),
        _fit_gmm(background_frames, _MAX_PRIOR_COMPONENT_COUNT),
    )
