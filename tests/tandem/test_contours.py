import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cochannel_gui.tandem.contours import MAX_STEP_OCTAVES, find_contours, rasterize_contours


@given(st.integers(0, 2**32 - 1))
def test_find_contours_returns_smooth_disjoint_slices_of_track(seed):
    rng = np.random.default_rng(seed)
    track = 150 * 2 ** rng.normal(0, 0.07, 200).cumsum() * (rng.random(200) < 0.9)
    contours = find_contours(track.astype(np.float32))
    rasterized = rasterize_contours(contours, [0] * len(contours), 200)[0]
    np.testing.assert_allclose(rasterized, track * (rasterized > 0), rtol=1e-6)
    assert sum(len(contour.pitch) for contour in contours) == np.count_nonzero(rasterized) > 100
    for contour in contours:
        assert len(contour.pitch) >= 3
        assert abs(np.diff(np.log2(contour.pitch))).max() <= MAX_STEP_OCTAVES
