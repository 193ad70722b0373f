from itertools import product

import numpy as np
import pytest

from cochannel_gui.stimuli.demonstrations import read_demonstrations
from tests.stimuli.measurements import ASSERTION_BY_NAME, RATE, measure_band_decibels

for_each_demonstration = pytest.mark.parametrize(
    "demonstration", read_demonstrations(), ids=lambda entry: entry.name
)


def list_settings(demonstration):
    """Return the defaults, every combination of the sliders' ends, and seeded draws."""
    rng, parameters = np.random.default_rng(0), demonstration.parameters
    corners = product(*((entry.values[0], entry.values[-1]) for entry in parameters))
    draws = zip(*(rng.choice(entry.values, 8) for entry in parameters), strict=True)
    defaults = demonstration.default_values
    return [defaults, *(dict(zip(defaults, row, strict=True)) for row in (*corners, *draws))]


@for_each_demonstration
def test_stimulus_matches_its_parameters(demonstration):
    for values in list_settings(demonstration):
        samples = demonstration.synthesize_stimulus(values).samples
        ASSERTION_BY_NAME[demonstration.name](samples, **values)


@for_each_demonstration
def test_stimulus_is_reproducible_quiet_and_loops_without_clicks(demonstration):
    for values in list_settings(demonstration):
        samples = demonstration.synthesize_stimulus(values).samples
        assert np.array_equal(samples, demonstration.synthesize_stimulus(values).samples)
        assert samples.shape == (4 * RATE,)
        assert abs(samples).max() < 0.4
        assert not samples[:32].any() and not samples[-32:].any()
        # An abrupt edge would spread energy above the highest component, which is at 5 kHz.
        assert measure_band_decibels(samples, 5500, 8000) < -120


@for_each_demonstration
def test_each_slider_offers_its_default_and_names_each_value(demonstration):
    for parameter in demonstration.parameters:
        assert parameter.default in parameter.values
        assert parameter.values[-1] == parameter.maximum
        assert len(set(map(parameter.format_value, parameter.values))) == len(parameter.values)
