import numpy as np
import pytest
from scipy import signal

from cochannel_gui.stimuli.double_vowels import synthesize_double_vowels
from tests.stimuli.measurements import find_partials, measure_decibels, slice_seconds


@pytest.mark.parametrize(("second", "formants"), [(0, [650, 950]), (1, [250, 2250])])
def test_harmonics_peak_at_first_two_formants(second, formants):
    stimulus = synthesize_double_vowels(difference_semitones=0, duration_milliseconds=800)
    vowel = slice_seconds(stimulus.samples, second + 0.15, second + 0.85)
    hertz, decibels = find_partials(vowel, 55)
    peaks, _ = signal.find_peaks(decibels + 20 * np.log10(hertz))  # without the source's slope
    assert hertz[peaks[:2]] == pytest.approx(formants, abs=51)
    assert measure_decibels(vowel) == pytest.approx(-29, abs=0.1)
