import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cochannel_gui.ui.timeline.axis import (
    COCHLEAR_SCALE,
    FULL_RANGE,
    LINEAR_SCALE,
    PITCH_SCALE,
    choose_ticks,
    create_axis,
)

SCALES = st.sampled_from([COCHLEAR_SCALE, LINEAR_SCALE, PITCH_SCALE])
FRACTIONS = st.floats(0, 1)


@given(SCALES, st.floats(0.1, 1), FRACTIONS)
def test_zooming_in_keeps_frequency_at_fraction(scale, factor, fraction):
    axis = create_axis(scale, FULL_RANGE)
    zoomed = axis.zoom(factor, fraction)
    assert zoomed.high - zoomed.low == pytest.approx(factor * (axis.high - axis.low))
    assert zoomed.fraction_to_hertz(fraction) == pytest.approx(
        axis.fraction_to_hertz(fraction), abs=0.01
    )
    assert zoomed.hertz_to_fraction(zoomed.fraction_to_hertz(0.3)) == pytest.approx(0.3)


@given(SCALES, st.lists(st.tuples(st.floats(0.001, 50), FRACTIONS, st.floats(-9, 9)), max_size=5))
def test_axis_stays_within_scale_and_has_separate_ticks(scale, steps):
    axis = create_axis(scale, FULL_RANGE)
    for factor, fraction, shift in steps:
        axis = create_axis(scale, axis.zoom(factor, fraction).pan(shift).hertz_range)
    assert scale.min_position <= axis.low < axis.high <= scale.max_position + 1e-9
    fractions = axis.hertz_to_fraction(np.array(choose_ticks(axis, 0.1)))
    assert len(fractions) and (abs(fractions - 0.5) < 0.51).all()
    assert (np.diff(fractions) >= 0.1 - 1e-9).all()
