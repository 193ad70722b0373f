"""Synthetic talkers for the training tests."""

import numpy as np

from cochannel_gui.auditory.filterbank import HOP_LENGTH, SAMPLE_RATE

TALKER_PITCHES_HERTZ = (100, 130, 190, 240)
FRAME_COUNT = 40  # of each mixture


def synthesize_talker(fundamental):
    """Return two seconds of a harmonic tone at unit RMS, and its pitch in Hz for each frame."""
    phase = 2 * np.pi * fundamental * np.arange(2 * SAMPLE_RATE) / SAMPLE_RATE
    signal = sum(np.sin(order * phase) / order for order in range(1, 12))
    return signal / signal.std(), np.full(len(signal) // HOP_LENGTH, float(fundamental))
