"""The vertical axes: frequency on the filterbank's scale or a linear one, and pitch."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from cochannel_gui.auditory.filterbank import (
    CHANNEL_COUNT,
    SAMPLE_RATE,
    channel_to_hertz,
    hertz_to_channel,
)

type HertzRange = tuple[float, float]
FULL_RANGE: HertzRange = (1e-3, math.inf)  # `create_axis` limits it to any scale
_MIN_SPAN_FRACTION = 0.05  # of a scale's whole span
_OCTAVE_TICKS_HERTZ = (1000, 250, 4000, 500, 2000, 100, 8000)
_SUFFICIENT_TICK_COUNT = 4
_LINEAR_STEPS_HERTZ = (10, 20, 50, 100, 200, 500, 1000, 2000, 4000)


class Scale(NamedTuple):
    """A monotonic mapping between Hz and positions, which are proportional to pixels."""

    to_position: Callable[[Any], Any]
    to_hertz: Callable[[Any], Any]
    min_position: float
    max_position: float
    # Groups of candidate ticks in Hz, the roundest first. Without any, ticks are evenly spaced.
    tick_groups: tuple[Sequence[int], ...] = ()


def _list_multiples(steps: tuple[int, ...], maximum: int) -> tuple[range, ...]:
    return tuple(range(step, maximum + 1, step) for step in steps)


COCHLEAR_SCALE = Scale(
    hertz_to_channel,
    channel_to_hertz,
    -0.5,
    CHANNEL_COUNT - 0.5,
    (_OCTAVE_TICKS_HERTZ, *_list_multiples((1000, 500, 100, 50), SAMPLE_RATE // 2)),
)
LINEAR_SCALE = Scale(np.positive, np.positive, 0, SAMPLE_RATE / 2)
PITCH_SCALE = Scale(
    np.log2, np.exp2, math.log2(55), math.log2(560), _list_multiples((100, 50, 20, 10, 5), 560)
)


class Axis(NamedTuple):
    """The visible positions of a scale. A fraction is 0 at `low` and 1 at `high`."""

    scale: Scale
    low: float
    high: float

    @property
    def hertz_range(self) -> HertzRange:
        """The frequencies at both ends."""
        return float(self.fraction_to_hertz(0)), float(self.fraction_to_hertz(1))

    def hertz_to_fraction(self, hertz: Any) -> Any:
        """Convert a number or an array."""
        return (self.scale.to_position(hertz) - self.low) / (self.high - self.low)

    def fraction_to_hertz(self, fraction: Any) -> Any:
        """Convert a number or an array."""
        return self.scale.to_hertz(self.low + fraction * (self.high - self.low))

    def zoom(self, factor: float, fraction: float) -> Axis:
        """Multiply the span by `factor`, and keep the frequency at `fraction` where it is."""
        scale, old_span = self.scale, self.high - self.low
        full_span = scale.max_position - scale.min_position
        span = min(max(old_span * factor, _MIN_SPAN_FRACTION * full_span), full_span)
        low = self.low + fraction * (old_span - span)
        return Axis(scale, low, low + span).pan(0)

    def pan(self, fraction: float) -> Axis:
        """Move up by `fraction` of the span, as far as the scale allows."""
        scale, span = self.scale, self.high - self.low
        low = max(min(self.low + fraction * span, scale.max_position - span), scale.min_position)
        return Axis(scale, low, low + span)


@lru_cache(maxsize=8)
def create_axis(scale: Scale, hertz_range: HertzRange) -> Axis:
    """Return the axis that shows `hertz_range`, within the limits of `scale`."""
    positions = scale.to_position(np.array(hertz_range))
    low, high = positions.clip(scale.min_position, scale.max_position).tolist()
    return Axis(scale, low, max(high, low + 1e-6)).zoom(1, 0.5)


@lru_cache(maxsize=32)
def choose_ticks(axis: Axis, min_distance: float) -> tuple[int, ...]:
    """Return round frequencies in Hz that are at least the fraction `min_distance` apart."""
    low, high = axis.hertz_range
    if not axis.scale.tick_groups:
        steps = (step for step in _LINEAR_STEPS_HERTZ if step >= min_distance * (high - low))
        step = next(steps, SAMPLE_RATE)
        return tuple(range(math.ceil(round(low) / step) * step, round(high) + 1, step))
    ticks: dict[int, float] = {}
    for group in axis.scale.tick_groups:
        for tick in (tick for tick in group if low <= tick <= high):
            fraction = axis.hertz_to_fraction(tick)
            if all(abs(fraction - other) >= min_distance for other in ticks.values()):
                ticks[tick] = fraction
        if len(ticks) >= min(_SUFFICIENT_TICK_COUNT, 0.5 / min_distance):
            break
    return tuple(sorted(ticks))
