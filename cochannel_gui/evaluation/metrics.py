"""Measures of separation quality, in dB."""

from collections.abc import Callable, Sequence

import numpy as np

from cochannel_gui.settings import Stage
from cochannel_gui.utils.arrays import Floats

_EPSILON = 1e-12
_SILENT_OUTPUT_RATIO = 1e-3  # the SI-SDR of an all-zero output, which is undefined, as a ratio
# Inner products (5, 5) of two references, two outputs and the mixture.
type Products = Floats


def _compute_energy(signal: Floats) -> float:
    return float(np.einsum("i,i", signal, signal, dtype=float))


def compute_snr(reference: Floats, estimate: Floats) -> float:
    """Return the SNR in dB of `estimate` against `reference`, both (samples,)."""
    reference_energy = _compute_energy(reference) + _EPSILON
    error_energy = _compute_energy(reference - estimate) + _EPSILON
    return float(10 * np.log10(reference_energy / error_energy))


def compute_si_sdr(source: Floats, estimate: Floats) -> float:
    """Return the scale-invariant SDR in dB of `estimate` against `source`, both (samples,)."""
    if not estimate.any():
        return float(10 * np.log10(_SILENT_OUTPUT_RATIO))
    scale = float(estimate @ source) / (_compute_energy(source) + _EPSILON)
    return compute_snr(source * scale, estimate)


def score_best_permutation(
    compute_score: Callable[[Floats, Floats], float],
    references: Sequence[Floats] | Floats,
    estimates: Floats,
) -> tuple[Floats, bool]:
    """Return each reference's score (2,) in the better order of `estimates` (2, samples).

    The second value is whether that order is the reverse.
    """
    direct_scores = list(map(compute_score, references, estimates, strict=True))
    swapped_scores = list(map(compute_score, references, estimates[::-1], strict=True))
    is_swapped = sum(swapped_scores) > sum(direct_scores)
    return np.array(swapped_scores if is_swapped else direct_scores), is_swapped


def compute_si_sdr_improvement(
    sources: Sequence[Floats], mixture: Floats, estimates: Floats
) -> float:
    """Return the mean SI-SDR of `estimates` in the better order, minus that of `mixture`, in dB."""
    input_si_sdr = np.mean([compute_si_sdr(source, mixture) for source in sources])
    output_si_sdrs, _ = score_best_permutation(compute_si_sdr, sources, estimates)
    return float(output_si_sdrs.mean() - input_si_sdr)


def get_measure_name(stage: Stage) -> str:
    """Return the name of the measure that `score_products` uses for `stage`."""
    return "SI-SDRi" if stage == Stage.REFINED else "SNR"


def score_products(parts: Sequence[Products], stage: Stage) -> tuple[Floats, bool]:
    """Return each talker's score (2,) in dB in the better order, and whether that is the reverse.

    `parts` holds the products of each section. The refined stage is scored by SI-SDR improvement
    against the sources, and the binary stages by SNR against the mixture through the ideal binary
    mask.
    """
    products = np.sum(parts, axis=0)
    energies = products.diagonal() + _EPSILON
    # The rows are the references, and the columns are the two outputs and the mixture.
    cross_products = products[:2, 2:]
    reference_energies, estimate_energies = energies[:2, None], energies[2:]
    if stage == Stage.REFINED:
        target_energies = np.square(cross_products) / reference_energies
        error_energies = np.maximum(estimate_energies - target_energies, _EPSILON)
        ratios = np.where(
            target_energies > 0, target_energies / error_energies, _SILENT_OUTPUT_RATIO
        )
        ratios = ratios / ratios[:, 2:]
    else:
        error_energies = reference_energies - 2 * cross_products + estimate_energies
        ratios = reference_energies / np.maximum(error_energies, _EPSILON)
    scores = 10 * np.log10(ratios[:, :2])
    direct_scores, swapped_scores = scores.diagonal(), scores[::-1].diagonal()
    is_swapped = bool(swapped_scores.sum() > direct_scores.sum())
    return swapped_scores if is_swapped else direct_scores, is_swapped
