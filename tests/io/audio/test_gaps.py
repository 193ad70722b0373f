import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cochannel_gui.io.audio.gaps import find_timestamp_gaps


@given(st.integers(0, 2**32 - 1), st.floats(0, 0.004), st.floats(-1e-3, 1e-3))
def test_find_timestamp_gaps_ignores_jitter_drift_and_one_corrupt_timestamp(seed, jitter, drift):
    durations = np.full(500, 0.02)
    timestamps = np.arange(500) * 0.02 * (1 + drift)
    timestamps += np.random.default_rng(seed).uniform(-jitter, jitter, 500)
    timestamps[100] = 9999
    assert find_timestamp_gaps(timestamps, durations) == []
    timestamps[300:] += 0.5
    (gap,) = find_timestamp_gaps(timestamps, durations)
    assert gap == pytest.approx((6, 0.5), abs=0.01)
