"""The separator's losses, which are permutation invariant unless the mixture has a guide.

The waveform loss uses one slot permutation for a whole mixture. The other losses choose one in
every frame, so that they still train the network where the slots exchange talkers.
"""

import torch
from torch import Tensor
from torch.nn.functional import avg_pool1d, cross_entropy, mse_loss, normalize, softplus

from cochannel_gui.tandem.features import BINS_PER_OCTAVE, MIN_PITCH_HERTZ, PITCH_BIN_COUNT
from cochannel_gui.tandem.separator import FRAMES_PER_STEP
from cochannel_gui.training.data.mixtures import MixtureBatch
from cochannel_gui.training.data.talker_pairs import TalkerPairs
from cochannel_gui.training.networks.separator import SeparatorOutput
from cochannel_gui.training.transform import compute_spectra, invert_spectra

_MIXTURE_POWER_WEIGHT = 0.3  # in the reference power, which is then non-zero for a silent source
_MIN_RELATIVE_ERROR = 0.002  # limits the SNR to 27 dB

_ALIGNMENT_WINDOW_WEIGHTS = {7: 1.0, 51: 0.03}  # by window length in frames
_ALIGNMENT_GLOBAL_WEIGHT = 0.01

_MAGNITUDE_EXPONENT = 0.4
_LOUDNESS_EXPONENT = 0.3
_MIN_AUDIBLE_POWER = 1e-3

_PITCH_TARGET_DEVIATION_BINS = 0.7
_SILENT_PITCH_WEIGHT = 0.5

_MIN_CENTROID_LOUDNESS = 0.03
_MIN_DISTINCT_LOG_SPEED_DIFFERENCE = 0.1
_IDENTIFICATION_SCALE = 12
_VERIFICATION_SCALE = 10
_VERIFICATION_THRESHOLD = 0.5

_MAGNITUDE_LOSS_WEIGHT = 15
_PITCH_LOSS_WEIGHT = 0.8
_EMBEDDING_LOSS_WEIGHT = 0.5


def _compute_waveform_loss(estimates: Tensor, batch: MixtureBatch) -> Tensor:
    """Return the negative SNR in dB, in the guide's permutation or else in the best one."""
    mixture_power = batch.samples.square().mean(1, keepdim=True)
    reference_power = batch.sources.square().mean(2) + _MIXTURE_POWER_WEIGHT * mixture_power + 1e-3
    errors = (torch.stack([estimates, estimates.flip(1)]) - batch.sources).square().mean(3)
    permutation_losses = 10 * (errors / reference_power + _MIN_RELATIVE_ERROR).log10().mean(2)
    is_guided = batch.guides.flatten(1).any(1)
    return permutation_losses[0].where(is_guided, permutation_losses.amin(0)).mean()


def _align_slots(output: SeparatorOutput, target_spectra: Tensor) -> SeparatorOutput:
    """Permute the slots in each frame to match `target_spectra`.

    The scores are smoothed over time, which determines the permutation of low-energy frames.
    """
    # Positive where the current permutation has the smaller squared error.
    scores = (output.spectra.detach().diff(dim=1) * target_spectra.diff(dim=1)).sum((3, 4))
    scores = scores * (scores.abs() + 1e-3).rsqrt()
    smoothed = _ALIGNMENT_GLOBAL_WEIGHT * scores.mean(2, keepdim=True)
    for length, weight in _ALIGNMENT_WINDOW_WEIGHTS.items():
        smoothed = smoothed + weight * avg_pool1d(scores, length, stride=1, padding=length // 2)
    is_aligned = smoothed[..., None] >= 0
    return SeparatorOutput(
        output.spectra.where(is_aligned[..., None], output.spectra.flip(1)),
        output.pitch_logits.where(is_aligned, output.pitch_logits.flip(1)),
        output.embeddings.where(is_aligned[:, :, ::FRAMES_PER_STEP], output.embeddings.flip(1)),
    )


def _compress_magnitudes(spectra: Tensor) -> Tensor:
    """Apply a power law, to raise the weight of weak bins, which contribute little to the SNR."""
    return (spectra.square().sum(4) + 1e-4) ** (_MAGNITUDE_EXPONENT / 2)


def _compute_pitch_loss(logits: Tensor, pitch: Tensor, loudness: Tensor) -> Tensor:
    """Return the cross-entropy with a Gaussian around `pitch`, or with the unvoiced class."""
    pitch = pitch[..., None]
    centers = (BINS_PER_OCTAVE * (pitch / MIN_PITCH_HERTZ).log2()).clamp(0, PITCH_BIN_COUNT - 1)
    pitch_bins = torch.arange(PITCH_BIN_COUNT, device=pitch.device)
    gaussians = (-(((pitch_bins - centers) / _PITCH_TARGET_DEVIATION_BINS) ** 2) / 2).softmax(3)
    targets = torch.cat([gaussians * (pitch > 0), pitch == 0], 3)
    losses = cross_entropy(logits.flatten(0, 2), targets.flatten(0, 2), reduction="none")
    return (losses * (loudness.flatten() + _SILENT_PITCH_WEIGHT)).mean()


def _compute_embedding_loss(embeddings: Tensor, pairs: TalkerPairs, loudness: Tensor) -> Tensor:
    """Compare each step's embedding with centroids enrolled from the other half of the batch.

    Identification selects the step's centroid among all in the batch. Verification requires a
    cosine above a fixed threshold for that centroid, and below it for the interferer's.
    """
    # One row for each source; rows 2i and 2i + 1 belong to mixture i.
    embeddings = embeddings.flatten(0, 1)
    weights = avg_pool1d(loudness, FRAMES_PER_STEP).flatten(0, 1)
    talker_indices = pairs.talker_indices.view(-1, 1)
    log_speeds = pairs.log_speeds.view(-1, 1)
    rows = torch.arange(len(embeddings), device=embeddings.device)
    interferer_rows = rows ^ 1
    enrollment_rows = rows.roll(len(rows) // 2)

    weighted_sums = torch.einsum("rs,rsd->rd", weights, embeddings)
    centroids = normalize(weighted_sums, eps=1e-3)[enrollment_rows]
    is_enrolled = weights.mean(1)[enrollment_rows] > _MIN_CENTROID_LOUDNESS
    cosines = torch.einsum("rsd,cd->rcs", embeddings, centroids)

    has_distinct_speed = (log_speeds - log_speeds.T).abs() >= _MIN_DISTINCT_LOG_SPEED_DIFFERENCE
    is_negative = (has_distinct_speed | (talker_indices != talker_indices.T)) & is_enrolled
    is_candidate = is_negative | (rows[:, None] == rows)
    logits = (_IDENTIFICATION_SCALE * cosines).where(is_candidate[..., None], -torch.inf)
    identification = -logits.log_softmax(1)[rows, rows]

    margins = _VERIFICATION_SCALE * (cosines - _VERIFICATION_THRESHOLD)
    misses = softplus(-margins[rows, rows])
    false_alarms = softplus(margins[rows, interferer_rows]) * is_enrolled[interferer_rows, None]

    weights = weights * is_enrolled[:, None]
    return (weights * (identification + misses + false_alarms)).sum() / (weights.sum() + 1e-3)


def compute_separator_losses(output: SeparatorOutput, batch: MixtureBatch) -> dict[str, Tensor]:
    """Return weighted losses by name. The two halves of `batch` must have the same talker pairs."""
    target_spectra = compute_spectra(batch.sources)
    power = target_spectra.square().sum(4).mean(3)
    loudness = (power**_LOUDNESS_EXPONENT).where(power > _MIN_AUDIBLE_POWER, 0)
    aligned = _align_slots(output, target_spectra)
    magnitude_loss = mse_loss(
        _compress_magnitudes(aligned.spectra), _compress_magnitudes(target_spectra)
    )
    waveform_loss = _compute_waveform_loss(invert_spectra(output.spectra), batch)
    pitch_loss = _compute_pitch_loss(aligned.pitch_logits, batch.pitch, loudness)
    embedding_loss = _compute_embedding_loss(aligned.embeddings, batch.talker_pairs, loudness)
    return {
        "waveform": waveform_loss,
        "magnitude": _MAGNITUDE_LOSS_WEIGHT * magnitude_loss,
        "pitch": _PITCH_LOSS_WEIGHT * pitch_loss,
        "voice": _EMBEDDING_LOSS_WEIGHT * embedding_loss,
    }
