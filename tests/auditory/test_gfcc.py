import numpy as np
from scipy import fft

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT
from tests.auditory.signals import compute_gfcc, generate_noise


def test_compute_gfcc_matches_dct_of_cube_roots():
    magnitude = abs(generate_noise(1, 5 * CHANNEL_COUNT)).reshape(5, CHANNEL_COUNT)
    expected = fft.dct(np.cbrt(magnitude), norm="ortho")[:, :30]
    np.testing.assert_allclose(compute_gfcc(magnitude**2), expected, atol=1e-4)
