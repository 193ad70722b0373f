"""Draws the test sets from LibriSpeech talkers.

The draws depend only on the seed and on the names and lengths of the files. They use `RandomState`,
since NumPy guarantees its stream across versions, and not that of `Generator`.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from benchmarks.librispeech import Talker, open_utterance
from benchmarks.scenes import FADE_SAMPLES, apply_fades, iter_turns
from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.batch.mix import GeneratedMixture
from cochannel_gui.errors import CochannelError
from cochannel_gui.evaluation.mixtures import scale_to_snr
from cochannel_gui.utils.arrays import Floats


class SetDesign(NamedTuple):
    """The size and the kind of a set. All sets are mixed at 0 dB."""

    duration_seconds: int
    mixture_count: int
    quick_mixture_count: int
    has_turns: bool  # otherwise both talkers speak throughout

    def get_mixture_count(self, is_quick: bool) -> int:
        return self.quick_mixture_count if is_quick else self.mixture_count


SET_DESIGNS = {
    "libri": SetDesign(3, 60, 8, has_turns=False),
    "long": SetDesign(15, 12, 2, has_turns=False),
    "talk": SetDesign(40, 8, 2, has_turns=True),
}
_SEX_PAIRS = ("MM", "MF", "FF", "FM")  # in rotation
_TURN_RANGE_SECONDS = (2, 5)
_GAP_RANGE_SECONDS = (-1.7, 0.3)
_MARGIN_SAMPLES = round(0.3 * SAMPLE_RATE)  # skips the silence at each end of an utterance


def _count_usable_samples(path: Path) -> int:
    with open_utterance(path) as file:
        return max(file.frames - 2 * _MARGIN_SAMPLES, 0)


def _read_usable_samples(path: Path) -> Floats:
    with open_utterance(path) as file:
        return file.read()[_MARGIN_SAMPLES:-_MARGIN_SAMPLES]


def _draw_excerpt(talker: Talker, sample_count: int, rng: RandomState) -> tuple[Floats, str]:
    """Return an excerpt at unit RMS, and its origin as "UTTERANCE@START_SAMPLE".

    It comes from one utterance if any is long enough, and otherwise from several, concatenated.
    """
    paths = talker.utterance_paths
    paths = [path for path in paths if _count_usable_samples(path) >= sample_count] or paths
    samples, names = np.zeros(0), []
    for index in rng.permutation(len(paths)):
        samples = np.concatenate([samples, _read_usable_samples(paths[index])])
        names.append(paths[index].stem)
        if len(samples) >= sample_count:
            break
    start = rng.randint(len(samples) - sample_count + 1)
    excerpt, origin = (
        samples[start : start + sample_count],
        f"{'+'.join(names)}@{start + _MARGIN_SAMPLES}",
    )
    if not excerpt.std():
        raise CochannelError(f"The excerpt {origin} is silent; expected speech.")
    return excerpt / excerpt.std(), origin


def _draw_talker_pair(
    talkers: Sequence[Talker], sexes: str, speech_seconds: int, rng: RandomState
) -> list[Talker]:
    """Return two different talkers of `sexes`, each with at least `speech_seconds` of speech."""
    pair: list[Talker] = []
    for sex in sexes:
        # The lazy filter reads the headers of only the talkers that are drawn.
        candidates = (
            talker
            for talker in (talkers[index] for index in rng.permutation(len(talkers)))
            if talker.sex == sex and talker not in pair
            if sum(map(_count_usable_samples, talker.utterance_paths))
            >= speech_seconds * SAMPLE_RATE
        )
        if (talker := next(candidates, None)) is None:
            raise CochannelError(
                f"The sets require 2 talkers of sex {sex} with at least {speech_seconds} s of "
                f"speech each, found {sum(other.sex == sex for other in pair)}."
            )
        pair.append(talker)
    return pair


def _draw_mixture(
    talkers: Sequence[Talker], design: SetDesign, index: int, rng: RandomState
) -> GeneratedMixture:
    sample_count = design.duration_seconds * SAMPLE_RATE
    if design.has_turns:
        speech_seconds = max(_TURN_RANGE_SECONDS)
        turns = list(iter_turns(sample_count, _TURN_RANGE_SECONDS, _GAP_RANGE_SECONDS, rng))
    else:
        speech_seconds = design.duration_seconds
        turns = [(0, sample_count, talker_index) for talker_index in (0, 1)]
    pair = _draw_talker_pair(talkers, _SEX_PAIRS[index % len(_SEX_PAIRS)], speech_seconds, rng)
    sources, origins, previous_stops = np.zeros((2, sample_count)), ([], []), [0, 0]
    for start, stop, talker_index in turns:
        # After two long overlaps, a turn would start within the same talker's previous turn.
        start = max(start, previous_stops[talker_index])
        previous_stops[talker_index] = max(start, stop)
        if min(stop, sample_count) - start < 2 * FADE_SAMPLES:
            continue
        excerpt, origin = _draw_excerpt(pair[talker_index], stop - start, rng)
        excerpt = apply_fades(excerpt, FADE_SAMPLES)
        sources[talker_index, start:stop] = excerpt[: sample_count - start]
        origins[talker_index].append(origin)
    metadata = {"name": f"m{index:03}", "snr": "0"}
    for number, (talker, talker_origins) in enumerate(zip(pair, origins, strict=True), 1):
        metadata[f"sex{number}"] = talker.sex
        metadata[f"talker{number}"] = talker.talker_id
        metadata[f"excerpts{number}"] = " ".join(talker_origins)
    return GeneratedMixture(metadata, scale_to_snr(*sources, 0))


def draw_mixtures(
    talkers: Sequence[Talker], design: SetDesign, mixture_count: int, seed: int
) -> Iterator[GeneratedMixture]:
    """Yield mixtures. Each has its own random stream, so a smaller set is a prefix of a larger."""
    for index in range(mixture_count):
        rng = RandomState([seed, design.duration_seconds, index])
        yield _draw_mixture(talkers, design, index, rng)
