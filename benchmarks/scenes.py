"""Seeded mixtures of the validation talkers. Those of even index pair talkers of one sex."""

import csv
from typing import NamedTuple

import numpy as np
from scipy import signal

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.evaluation.mixtures import scale_to_snr
from cochannel_gui.training.data.corpus import read_talker, split_talkers


class MixtureKind(NamedTuple):
    """The size of one kind of validation mixture."""

    speech_seconds: int  # read from each talker
    mixture_count: int


class ValidationMixture(NamedTuple):
    """A mixture at 16 kHz with its sources, both float32."""

    samples: np.ndarray  # (samples,)
    sources: np.ndarray  # (2, samples), aligned with the end of `samples`


MIXTURE_KINDS = {
    "short": MixtureKind(3, 120),  # full overlap
    "room": MixtureKind(3, 60),  # full overlap, with reverberation
    "long": MixtureKind(15, 24),  # full overlap
    "talk": MixtureKind(35, 16),  # alternating turns
    "call": MixtureKind(24, 20),  # short turns in the telephone band, with noise
    "hum": MixtureKind(35, 6),  # turns with mains hum
    "intro": MixtureKind(35, 12),  # turns after music or a third talker
    "guest": MixtureKind(45, 14),  # the second talker has one turn of 3 s
    "solo": MixtureKind(14, 60),  # a single talker
    "phrase": MixtureKind(3, 78),  # a single talker
}
SINGLE_TALKER_KINDS = ("solo", "phrase")
TELEPHONE_FILTER = signal.butter(6, (300, 3400), "bandpass", fs=SAMPLE_RATE, output="sos")
FADE_SAMPLES = 160


def add_reverberation(samples, rt60_seconds, rng):
    """Add a diffuse tail with the energy of the direct path and a decay time of `rt60_seconds`."""
    times = np.arange(round(rt60_seconds * SAMPLE_RATE)) / SAMPLE_RATE
    response = rng.standard_normal(len(times)) * 10 ** (-3 * times / rt60_seconds) * (times > 0.002)
    response /= np.linalg.norm(response)
    response[0] = 1
    return signal.fftconvolve(samples, response)[: len(samples)]


def iter_turns(sample_count, turn_range_seconds, gap_range_seconds, rng):
    """Yield the start, stop and talker index of alternating turns. A negative gap is an overlap.

    Times are in samples. The last turn may stop after `sample_count`.
    """
    start, talker_index = 0, 0
    while start < sample_count:
        stop = start + int(rng.uniform(*turn_range_seconds) * SAMPLE_RATE)
        yield start, stop, talker_index
        start = max(stop + int(rng.uniform(*gap_range_seconds) * SAMPLE_RATE), start + 1)
        talker_index = 1 - talker_index


def apply_fades(samples, fade_sample_count):
    """Return `samples` with a raised-cosine fade at each end."""
    return samples * signal.windows.tukey(len(samples), 2 * fade_sample_count / len(samples))


def _alternate_sources(sources, rng, turn_range_seconds, gap_range_seconds):
    """Gate `sources` (2, samples) into the turns of `iter_turns`."""
    gates = np.zeros(sources.shape, np.float32)
    turns = iter_turns(sources.shape[1], turn_range_seconds, gap_range_seconds, rng)
    for start, stop, talker_index in turns:
        gates[talker_index, start:stop] = 1
    fade_kernel = np.full((1, FADE_SAMPLES), 1 / FADE_SAMPLES)
    return sources * signal.oaconvolve(gates, fade_kernel, "same")


def _simulate_call(sources, rng):
    """Return 36 s of turns in the telephone band, with a level difference and line noise."""
    sources = np.tile(sources, 2)[:, : 36 * SAMPLE_RATE]
    sources = _alternate_sources(sources, rng, (0.4, 4), (-0.4, 1.5))
    sources = signal.sosfilt(TELEPHONE_FILTER, sources)
    sources[1] *= 10 ** (rng.uniform(-8, 8) / 20)
    noise = signal.sosfilt(TELEPHONE_FILTER, rng.standard_normal(sources.shape))
    return sources + noise * sources.std(axis=1, keepdims=True) / 50


def _synthesize_notes(pitches_hertz, sample_count, decay_nepers, rng):
    """Return consecutive harmonic notes of equal length, at unit RMS. Each decays exponentially."""
    note_positions = np.arange(sample_count) * len(pitches_hertz) / sample_count
    frequencies = np.take(pitches_hertz, note_positions.astype(int))
    phase = 2 * np.pi * np.cumsum(frequencies) / SAMPLE_RATE
    spectral_slope = rng.uniform(0.8, 2)
    samples = sum(np.sin(harmonic * phase) / harmonic**spectral_slope for harmonic in range(1, 14))
    samples *= np.exp(-decay_nepers * (note_positions % 1))
    return samples / samples.std()


def _transform_sources(kind, sources, rng):
    if kind in ("talk", "hum", "intro"):
        return _alternate_sources(sources, rng, (1.5, 5), (-1.2, 0.4))
    if kind == "call":
        return _simulate_call(sources, rng)
    if kind == "room":
        return np.stack([add_reverberation(source, 0.6, rng) for source in sources])
    if kind == "guest":
        is_guest = abs(np.arange(sources.shape[1]) / SAMPLE_RATE - 18) < 1.5
        return sources * [~is_guest, is_guest]
    if kind in SINGLE_TALKER_KINDS:
        return sources[::-1] * [[1], [0]]
    return sources


def _build_mixture(kind, index, sources, third_talker_samples, rng):
    sources = _transform_sources(kind, sources, rng)
    samples = sources.sum(axis=0)
    if kind == "hum":
        hum = _synthesize_notes([(60, 100, 120)[index % 3]], len(samples), 0, rng)
        samples = samples + hum * samples.std() * 10 ** (-25 / 20)
    elif kind == "intro":
        pitches_hertz = 150 * 2 ** (rng.integers(0, 19, 24) / 12)
        if index % 3:
            intro = third_talker_samples
        else:
            intro = _synthesize_notes(pitches_hertz, 10 * SAMPLE_RATE, 2, rng)
        samples = np.concatenate([intro * samples.std() / intro.std(), samples])
    return ValidationMixture(samples.astype(np.float32), sources.astype(np.float32))


def generate_mixtures(speech_directory, kind):
    """Yield each `ValidationMixture` of `kind`, which is a key of MIXTURE_KINDS."""
    csv_lines = (speech_directory.parent / "talkers.csv").read_text().splitlines()
    sexes = {row["talker"]: row["sex"] for row in csv.DictReader(csv_lines)}
    speech_seconds, mixture_count = MIXTURE_KINDS[kind]
    source_sample_count = speech_seconds * SAMPLE_RATE
    speech = {path.name: read_talker(path) for path in split_talkers(speech_directory)[1]}
    talker_ids = [i for i, samples in speech.items() if len(samples) > source_sample_count]
    rng = np.random.default_rng(1)

    def crop_speech(talker_id, sample_count):
        start = rng.integers(len(speech[talker_id]) - sample_count)
        return speech[talker_id][start : start + sample_count]

    for index in range(mixture_count):
        first_id = talker_ids[index * len(talker_ids) // mixture_count]
        remaining_ids = [i for i in talker_ids if i != first_id]
        is_same_sex = index % 2 == 0
        second_id = rng.choice(
            [i for i in remaining_ids if (sexes[i] == sexes[first_id]) == is_same_sex]
        )
        third_id = rng.choice([i for i in remaining_ids if i != second_id])
        excerpts = [crop_speech(i, source_sample_count) for i in (first_id, second_id)]
        sources = np.stack(scale_to_snr(*excerpts, 0))
        third_talker_samples = crop_speech(third_id, min(speech_seconds, 10) * SAMPLE_RATE)
        yield _build_mixture(kind, index, sources, third_talker_samples, rng)
