"""Fits the delay and the gains of two outputs to their mixture, without the clean sources."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from cochannel_gui.utils.arrays import Floats, slice_with_padding

MIN_EXPLAINED_FRACTION = 0.1  # below which outputs do not belong to the mixture
_MAX_DELAY_SECONDS = 0.25
_DELAY_EXCERPT_SECONDS = 30
_NEGLIGIBLE_RESIDUAL = 1e-4  # as a fraction of the mixture's energy
# Outputs that correlate above about 0.998 count as one signal, and get equal shares.
_SINGULAR_VALUE_TOLERANCE = 1e-3
# If one output contains the other, the joint fit silences or inverts the latter. A gain below this
# fraction of the gain that fits the output alone indicates that, and each is then fitted alone.
_MIN_JOINT_GAIN_RATIO = 0.4
_MIN_AMPLITUDE_RATIO = 1e-4  # to the mixture; a gain of 0 would change scale-invariant measures


class GainFit(NamedTuple):
    """The gains at which the sum of two outputs is closest to their mixture."""

    gains: Floats  # (2,), signed
    energies: Floats  # (2,), of the outputs before the gains
    separate_fractions: Floats  # (2,) of the mixture's energy, that each output explains alone
    explained_fraction: float  # that both explain together


def _compute_cosines(signals: Sequence[Floats]) -> tuple[Floats, Floats]:
    """Return the cosines between all `signals`, and their norms. Silence has a norm of 1."""
    products = np.array([[np.einsum("i,i", a, b, dtype=float) for b in signals] for a in signals])
    norms = np.sqrt(products.diagonal())
    norms[norms == 0] = 1
    return products / np.outer(norms, norms), norms


def _solve_weights(cosines: Floats, correlations: Floats) -> Floats:
    """Return the least-squares weights (2, ...) of the unit outputs, which lead `cosines`."""
    inverse = np.linalg.pinv(cosines[:2, :2], _SINGULAR_VALUE_TOLERANCE, hermitian=True)
    return np.asarray(inverse @ correlations)


def find_delay(outputs: Sequence[Floats], mixture: Floats, sample_rate: int) -> int:
    """Return the common delay of two `outputs` in samples, or 0 unless it halves the residual."""
    excerpt_length = _DELAY_EXCERPT_SECONDS * sample_rate
    start = max(int(mixture.argmax()) - excerpt_length // 2, 0)
    stop = min(start + excerpt_length, len(mixture))
    excerpts = [slice_with_padding(signal, start, stop) for signal in (*outputs, mixture)]
    cosines, norms = _compute_cosines(excerpts)
    max_delay = int(_MAX_DELAY_SECONDS * sample_rate)
    fft_size = scipy.fft.next_fast_len(stop - start + 2 * max_delay, real=True)
    spectra = scipy.fft.rfft(excerpts / norms[:, None], fft_size)
    delays = np.arange(-max_delay, max_delay + 1)
    correlations = scipy.fft.irfft(spectra[:2] * spectra[2].conj(), fft_size)[:, delays]
    residuals = 1 - (correlations * _solve_weights(cosines, correlations)).sum(axis=0)
    is_delayed = residuals[max_delay] > 2 * residuals.min() + _NEGLIGIBLE_RESIDUAL
    return int(delays[residuals.argmin()]) if is_delayed else 0


def fit_gains(outputs: Floats, mixture: Floats) -> GainFit:
    """Fit `outputs` (2, samples) to `mixture` (samples,)."""
    cosines, norms = _compute_cosines([*outputs, mixture])
    correlations = cosines[2, :2]
    weights = _solve_weights(cosines, correlations)
    separate_fractions, explained_fraction = np.square(correlations), float(weights @ correlations)
    is_silenced = weights * correlations < _MIN_JOINT_GAIN_RATIO * separate_fractions
    if (is_silenced & (separate_fractions > MIN_EXPLAINED_FRACTION)).any():
        weights = correlations
    weights = np.copysign(np.maximum(abs(weights), _MIN_AMPLITUDE_RATIO), weights)
    energies = np.square(norms[:2]) * cosines.diagonal()[:2]
    return GainFit(weights * norms[2] / norms[:2], energies, separate_fractions, explained_fraction)
