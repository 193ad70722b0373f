"""Means and paired differences of systems, for both the report and the window."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from cochannel_gui.io.estimates import OWN_SYSTEM_NAME

type ScoreRow = Mapping[str, Any]  # one mixture's values, by the columns of per_mixture.csv


class Measure(NamedTuple):
    """A measure of two output waveforms, which therefore applies to any system."""

    name: str
    own_measure: str  # its name in the key of our refined stage
    title: str
    unit: str
    decimal_count: int

    @property
    def heading(self) -> str:
        """The title with any unit."""
        return f"{self.title} ({self.unit})" if self.unit else self.title

    def get_key(self, system_name: str = OWN_SYSTEM_NAME) -> str:
        """Return the column of per_mixture.csv that holds this measure for `system_name`."""
        is_own = system_name == OWN_SYSTEM_NAME
        return f"{self.own_measure}/ESS/Proposed" if is_own else f"{system_name}_{self.name}"


SI_SDRI = Measure("si_sdri", "refined_si_sdri", "SI-SDRi", "dB", 2)
SNR = Measure("snr", "refined", "SNR", "dB", 2)
STOI = Measure("stoi", "refined_stoi", "STOI", "", 3)
MEASURES = (SI_SDRI, SNR, STOI)


def format_score(value: float, decimal_count: int, *, is_signed: bool = False) -> str:
    """Return `value` with a minus sign, and with a plus sign if `is_signed`."""
    return f"{value:{'+' * is_signed}z.{decimal_count}f}".replace("-", "−")


class Mean(NamedTuple):
    """The mean of `score_count` scores or differences."""

    value: float | None  # None without scores
    margin_of_error: float | None  # half-width of the 95% confidence interval; None below 2 scores
    score_count: int


def compute_mean(scores: Sequence[float]) -> Mean:
    """Return the mean of `scores`, with its confidence interval by Student's t distribution."""
    if (count := len(scores)) < 2:
        return Mean(scores[0] if scores else None, None, count)
    standard_error = np.std(scores, ddof=1) / np.sqrt(count)
    return Mean(float(np.mean(scores)), float(stdtrit(count - 1, 0.975) * standard_error), count)


class PairedDifference(NamedTuple):
    """One system's scores minus another's, on the mixtures that both have."""

    mean: Mean
    higher_count: int  # of mixtures with a positive difference, at the displayed precision
    lower_count: int
    measure: Measure

    def format_mean(self) -> str:
        """Return the mean difference, such as "+0.52"."""
        if self.mean.value is None:
            return "–"
        return format_score(self.mean.value, self.measure.decimal_count, is_signed=True)

    def format_interval(self) -> str:
        """Return the 95% confidence interval, such as "−0.10 to +1.14", or "" without one."""
        value, margin, _ = self.mean
        if value is None or margin is None:
            return ""
        return " to ".join(
            format_score(limit, self.measure.decimal_count, is_signed=True)
            for limit in (value - margin, value + margin)
        )

    @property
    def is_significant(self) -> bool:
        """Whether the interval excludes 0, and the mean is not 0 at the displayed precision."""
        value, margin, _ = self.mean
        if value is None or margin is None:
            return False
        return abs(value) > margin and round(value, self.measure.decimal_count) != 0


def list_score_pairs(rows: Iterable[ScoreRow], key: str, other_key: str) -> list[list[float]]:
    """Return the values of `key` and `other_key` in each of `rows` that has both."""
    return [[row[key], row[other_key]] for row in rows if key in row and other_key in row]


def compute_paired_difference(
    rows: Iterable[ScoreRow], key: str, reference_key: str, measure: Measure
) -> PairedDifference:
    """Return the scores in column `key` minus those in `reference_key`, which are of `measure`."""
    pairs = list_score_pairs(rows, key, reference_key)
    differences = [score - reference for score, reference in pairs]
    rounded = np.round(differences, measure.decimal_count)
    return PairedDifference(
        compute_mean(differences), int((rounded > 0).sum()), int((rounded < 0).sum()), measure
    )
