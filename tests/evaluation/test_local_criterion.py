import numpy as np
import pytest

from cochannel_gui.evaluation.local_criterion import (
    MAX_LOCAL_CRITERION,
    apply_local_criterion,
    compute_kept_fractions,
    count_codes,
    encode_energy_ratios,
)


@pytest.mark.parametrize("local_criterion", [-MAX_LOCAL_CRITERION, -3, 0, 7, MAX_LOCAL_CRITERION])
def test_masks_and_fractions_match_definition(local_criterion):
    energies = (10 ** np.random.default_rng(0).uniform(-9, 9, (2, 50, 128))).astype(np.float32)
    energies[0, 0] = energies[1, 1] = 0
    expected = energies > energies[::-1] * 10 ** (local_criterion / 10)
    codes = encode_energy_ratios(*energies)
    assert codes.itemsize == 1
    assert np.array_equal(apply_local_criterion(codes, local_criterion), expected)
    fractions = compute_kept_fractions(count_codes(codes), local_criterion)
    assert fractions == pytest.approx(expected.mean(axis=(1, 2)))


def test_sign_of_code_matches_comparison_of_nearly_equal_energies():
    energy = np.random.default_rng(0).uniform(1e-3, 1e3, 10000).astype(np.float32)
    larger_energy = np.nextafter(energy, np.float32(np.inf))
    assert (encode_energy_ratios(larger_energy, energy) > 0).all()
    assert (encode_energy_ratios(energy, larger_energy) < 0).all()
    assert not encode_energy_ratios(energy, energy).any()
    assert not encode_energy_ratios(0 * energy, 0 * energy).any()
