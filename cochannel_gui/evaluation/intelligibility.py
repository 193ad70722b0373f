"""Short-time objective intelligibility (STOI; Taal et al. 2011), computed by pystoi."""

import warnings

import numpy as np

from cochannel_gui.auditory.filterbank import HOP_LENGTH, SAMPLE_RATE
from cochannel_gui.utils.arrays import Floats

# pystoi needs 30 frames of speech. It raises an error below one frame, and otherwise warns and
# returns this value.
_UNDEFINED_STOI = 1e-5
_MIN_SAMPLE_COUNT = SAMPLE_RATE * 4 // 10
_SPEECH_POWER_RATIO = 1e-4  # STOI ignores frames that are over 40 dB below the loudest
_MAX_BLOCK_SAMPLES = 60 * SAMPLE_RATE  # pystoi allocates about 2 MB for each second


def _compute_block_stoi(source: Floats, estimate: Floats) -> float:
    from pystoi import stoi  # an optional dependency, and slow to load

    # `catch_warnings` is not thread-safe.
    warnings.filterwarnings("ignore", "Not enough STFT frames", RuntimeWarning)
    return float(stoi(source, estimate, SAMPLE_RATE))


def compute_stoi(source: Floats, estimate: Floats) -> float | None:
    """Return the STOI of `estimate`, or None if `source` has less than about 0.4 s of speech.

    Both are (samples,) at 16 kHz. Above a minute, the result is the mean of equal blocks,
    weighted by their duration of speech.
    """
    if len(source) < _MIN_SAMPLE_COUNT:
        return None
    block_count = -(-len(source) // _MAX_BLOCK_SAMPLES)
    power = np.add.reduceat(np.square(source), range(0, len(source), HOP_LENGTH))
    is_speech = power > _SPEECH_POWER_RATIO * power.max()
    blocks = (np.array_split(values, block_count) for values in (source, estimate, is_speech))
    scores, weights = [], []
    for source_block, estimate_block, speech_flags in zip(*blocks, strict=True):
        if not speech_flags.any():
            continue
        if (score := _compute_block_stoi(source_block, estimate_block)) != _UNDEFINED_STOI:
            scores.append(score)
            weights.append(speech_flags.sum())
    return float(np.average(scores, weights=weights)) if scores else None
