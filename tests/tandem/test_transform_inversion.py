from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.evaluation.metrics import compute_snr
from cochannel_gui.tandem.transform import compute_spectrum, invert_spectrum


def test_invert_spectrum_reconstructs_the_signal(example_sources):
    signal = example_sources["easy"][0]
    reconstruction = invert_spectrum(compute_spectrum(signal, 9, 102))
    assert compute_snr(signal[10 * HOP_LENGTH : 100 * HOP_LENGTH], reconstruction) > 60
