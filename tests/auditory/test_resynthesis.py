import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT, HOP_LENGTH, count_frames
from cochannel_gui.auditory.resynthesis import resynthesize
from cochannel_gui.evaluation.metrics import compute_snr
from tests.auditory.signals import SEEDS, filter_channels_reference, generate_noise


@given(SEEDS, st.integers(1, 20000))
def test_resynthesize_with_all_ones_mask_returns_input(seed, sample_count):
    signal = generate_noise(seed, sample_count)
    waveform = resynthesize(signal, np.ones((count_frames(sample_count), CHANNEL_COUNT)))
    np.testing.assert_allclose(waveform[:sample_count], signal, atol=1e-4)


def test_resynthesize_matches_sum_of_masked_channels(ground_truth, separation):
    signal = ground_truth.recording.analysis_samples
    mask = ground_truth.get_ideal_mask(separation.sections[0]).astype(float)
    fade_in = np.sin(np.pi / 2 * np.arange(HOP_LENGTH) / HOP_LENGTH) ** 2
    gains = mask.T[:, :-1, None] * (1 - fade_in) + mask.T[:, 1:, None] * fade_in
    gains = gains.reshape(CHANNEL_COUNT, -1)[:, : len(signal)]
    expected = (filter_channels_reference(signal, use_synthesis_weights=True) * gains).sum(axis=0)
    assert compute_snr(expected, resynthesize(signal, mask)[: len(signal)]) > 45
