"""Seeded conversations of the validation talkers, with the times of their turns.

Phrases are laid out with pauses, gaps and overlaps of about the lengths that Heldner and Edlund
(2010) measured. Even indices are telephone calls, and odd ones meetings with a distant microphone.
"""

from typing import NamedTuple

import numpy as np
import soxr
from scipy import ndimage, signal

from benchmarks.scenes import TELEPHONE_FILTER, add_reverberation, apply_fades
from cochannel_gui.auditory.filterbank import FRAME_RATE, HOP_LENGTH, SAMPLE_RATE
from cochannel_gui.core.mixdown import array_to_recording
from cochannel_gui.core.turns import Turn
from cochannel_gui.training.data.corpus import read_talker, split_talkers
from cochannel_gui.utils.arrays import find_true_runs

_CONVERSATION_COUNT = 64
_DURATION_SECONDS = 36
_MIN_PHRASE_COUNT = 14  # of each talker
_PHRASE_FADE_SAMPLES = 320
_BACKCHANNEL_PROBABILITY = 0.15  # for each phrase


class Conversation(NamedTuple):
    """Two float32 sources at 16 kHz, which include the noise, and their turns."""

    sources: np.ndarray  # (2, samples)
    turns: list[Turn]

    def to_recording(self):
        """Return the mixture as a `Recording`."""
        return array_to_recording(self.sources.sum(axis=0), SAMPLE_RATE)


def _split_phrases(samples):
    """Return the stretches between pauses of 0.15 s, without their silence, at unit level."""
    power = np.square(samples[: len(samples) // HOP_LENGTH * HOP_LENGTH]).reshape(-1, HOP_LENGTH)
    power = power.mean(axis=1)
    is_speech = ndimage.binary_closing(power > np.percentile(power, 90) / 300, np.ones(15))
    return [
        samples[start * HOP_LENGTH : stop * HOP_LENGTH] / samples.std()
        for start, stop in find_true_runs(is_speech)
        if stop - start > 0.2 * FRAME_RATE
    ]


def _lay_out_turns(phrase_lists, rng):
    sources, turns = np.zeros((2, (_DURATION_SECONDS + 30) * SAMPLE_RATE)), []

    def add_phrase(talker_index, start, max_seconds):
        """Return the end in seconds. Speed and level vary, as they do in spontaneous speech."""
        phrase = soxr.resample(phrase_lists[talker_index].pop(), rng.normal(1, 0.04), 1)
        phrase = phrase[: int(max_seconds * SAMPLE_RATE)] * 10 ** (rng.normal(0, 3) / 20)
        phrase = apply_fades(phrase, _PHRASE_FADE_SAMPLES)
        sources[talker_index, int(start * SAMPLE_RATE) :][: len(phrase)] += phrase
        return start + len(phrase) / SAMPLE_RATE

    start, talker_index = rng.uniform(0.2, 1.5), 0
    while start < _DURATION_SECONDS - 3 and min(map(len, phrase_lists)) > 1:
        end = phrase_start = start
        for _ in range(min(rng.integers(1, 4), *map(len, phrase_lists))):
            end = add_phrase(talker_index, phrase_start, 4)
            if end - phrase_start > 1.5 and rng.random() < _BACKCHANNEL_PROBABILITY:
                reply_start = rng.uniform(phrase_start + 0.5, end - 0.5)
                reply_end = add_phrase(1 - talker_index, reply_start, 0.4)
                turns.append(Turn(reply_start, reply_end, 1 - talker_index))
            phrase_start = end + rng.lognormal(np.log(0.45), 0.6)
        turns.append(Turn(start, end, talker_index))
        start, talker_index = max(end + rng.normal(0.25, 0.5), start + 0.3), 1 - talker_index
    return sources[:, : int((max(turn.end for turn in turns) + 0.5) * SAMPLE_RATE)], turns


def _apply_channel(source, is_call, rt60_seconds, rng):
    if is_call:
        source = signal.sosfilt(
            TELEPHONE_FILTER, signal.lfilter([1, rng.uniform(-0.6, 0.6)], 1, source)
        )
        noise = signal.sosfilt(TELEPHONE_FILTER, rng.standard_normal(len(source)))
    else:
        source = add_reverberation(source, rt60_seconds, rng)
        noise = signal.lfilter([1], [1, -0.9], rng.standard_normal(len(source)))
    snr_decibels = rng.uniform(30, 45) if is_call else rng.uniform(12, 28)
    source = source / source.std() + noise / noise.std() * 10 ** (-snr_decibels / 20)
    return source * 10 ** (rng.uniform(-4, 4) / 20)


def generate_conversations(speech_directory):
    """Yield each `Conversation`, between two random talkers."""
    speech = map(read_talker, split_talkers(speech_directory)[1])
    speech = [
        phrases for phrases in map(_split_phrases, speech) if len(phrases) >= _MIN_PHRASE_COUNT
    ]
    rng = np.random.default_rng(1)
    for index in range(_CONVERSATION_COUNT):
        phrase_lists = [list(speech[i]) for i in rng.choice(len(speech), 2, False)]
        sources, turns = _lay_out_turns(phrase_lists, rng)
        rt60_seconds = rng.uniform(0.2, 0.6)
        sources = [_apply_channel(s, index % 2 == 0, rt60_seconds, rng) for s in sources]
        yield Conversation(np.array(sources, np.float32), turns)
