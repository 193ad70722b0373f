import numpy as np
from hypothesis import given

from cochannel_gui.grouping.adaptation import (
    assign_folds,
    build_pooling_matrix,
    compute_shifts,
    fit_discriminants,
)
from tests.grouping.synthetic_streams import SEEDS

STARTS = np.arange(200) * 30
STOPS = STARTS + 20
WEIGHTS = np.full(200, 20.0)
SIGNS = np.arange(200) // 7 % 2 * 2 - 1  # turns of seven streams


def adapt_positions(cepstra, voice_positions):
    folds = assign_folds(STARTS, STOPS)
    discriminants = fit_discriminants(cepstra, folds, WEIGHTS, voice_positions)
    pooling = build_pooling_matrix(STARTS, STOPS, WEIGHTS)
    return voice_positions + compute_shifts(discriminants, cepstra, folds, pooling)


def test_adaptation_corrects_a_turn_with_a_misleading_voice():
    """The seeds are fixed, since about one in 300 has noise that outweighs a stream's spectrum."""
    voice_positions = 0.5 * SIGNS
    voice_positions[70:77] *= -0.2
    for seed in range(100):
        cepstra = np.random.default_rng(seed).normal(5, 1, (200, 20)) + SIGNS[:, None]
        assert np.array_equal(np.sign(adapt_positions(cepstra, voice_positions)), SIGNS), seed


@given(SEEDS)
def test_adaptation_keeps_clear_voices_given_uninformative_cepstra(seed):
    cepstra = np.random.default_rng(seed).normal(5, 1, (200, 20))
    assert np.mean(np.sign(adapt_positions(cepstra, 0.6 * SIGNS)) == SIGNS) > 0.95


def test_adaptation_changes_nothing_without_variance_or_a_second_talker():
    np.testing.assert_allclose(
        adapt_positions(np.ones((200, 20)), 0.5 * SIGNS), 0.5 * SIGNS, atol=1e-3
    )
    cepstra = np.random.default_rng(0).normal(5, 1, (200, 20))
    np.testing.assert_allclose(adapt_positions(cepstra, np.full(200, -0.5)), -0.5, atol=1e-3)
