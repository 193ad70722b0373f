"""Scales two sources for mixing at a given SNR."""

import numpy as np

from cochannel_gui.errors import CochannelError
from cochannel_gui.utils.arrays import Floats, slice_with_padding

_PEAK_AMPLITUDE = 0.9
_MAX_SNR_DB = 100


def scale_to_snr(first: Floats, second: Floats, snr_db: float) -> tuple[Floats, Floats]:
    """Return both sources, zero-padded to one length, with `first` `snr_db` above `second`.

    The highest peak of the two results and their sum is 0.9.
    """
    if not -_MAX_SNR_DB <= snr_db <= _MAX_SNR_DB:
        raise CochannelError(
            f"The SNR must be from {-_MAX_SNR_DB} to {_MAX_SNR_DB} dB, got {snr_db}."
        )
    for ordinal, source in (("first", first), ("second", second)):
        if not source.any():
            raise CochannelError(
                f"The {ordinal} recording is silent; mixing at an SNR requires nonzero samples."
            )
    sample_count = max(len(first), len(second))
    first = slice_with_padding(first / np.linalg.norm(first), 0, sample_count)
    second = slice_with_padding(second / np.linalg.norm(second), 0, sample_count)
    first *= 10 ** (snr_db / 20)
    gain = _PEAK_AMPLITUDE / max(abs(signal).max() for signal in (first, second, first + second))
    return first * gain, second * gain
