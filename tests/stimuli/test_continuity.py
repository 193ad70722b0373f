import numpy as np
import pytest

from cochannel_gui.auditory.cochleagram import compute_cochleagram
from cochannel_gui.auditory.filterbank import find_nearest_channels
from cochannel_gui.stimuli.continuity import synthesize_continuity
from tests.stimuli.measurements import slice_seconds


def synthesize_samples(noise_decibels):
    return synthesize_continuity(noise_decibels=noise_decibels, gap_milliseconds=300).samples


@pytest.mark.parametrize("center", [1, 2, 3])
def test_gap_holds_only_noise(center):
    """All of it scales with the noise level, which a remainder of the tone would not."""
    weak, strong = (
        slice_seconds(synthesize_samples(decibels), center - 0.15, center + 0.15)
        for decibels in (-10, 10)
    )
    assert weak.std() > 1e-3
    assert np.allclose(strong, 10 * weak, atol=1e-9)


@pytest.mark.parametrize(("noise_decibels", "can_mask"), [(0, False), (10, True), (18, True)])
def test_noise_excites_all_channels_of_tone_from_10_decibels(noise_decibels, can_mask):
    energy = compute_cochleagram(synthesize_samples(noise_decibels))
    channels = slice(*find_nearest_channels(np.array([700, 1400])))
    tone_energy = energy[50, channels]
    for frame in (100, 200, 300):
        noise_energy = energy[frame - 13 : frame + 13, channels].mean(axis=0)
        assert (noise_energy > tone_energy).all() == can_mask
