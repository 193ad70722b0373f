"""Generates the voice network's batches: chunks of contours, each with a target source."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cochannel_gui.tandem.contours import Contour
from cochannel_gui.tandem.embedding_inputs import (
    MAX_CHUNK_FRAMES,
    PAIR_INPUT_COUNT,
    EmbeddingInputs,
    compute_embedding_inputs,
)
from cochannel_gui.training.data.contours import simulate_contours, track_contours
from cochannel_gui.training.data.mixture_sampler import generate_mixtures
from cochannel_gui.training.data.mixtures import TrainingMixture, split_batch
from cochannel_gui.training.data.sampling import draw_bernoulli
from cochannel_gui.training.data.speech_pool import SpeechPool
from cochannel_gui.training.data.talker_pairs import draw_perturbed_pairs, quantize_speeds
from cochannel_gui.training.data.targets import compute_talker_targets
from cochannel_gui.utils.arrays import Floats, Ints

_FRAME_COUNT = 400
_SIMILAR_PITCH_PROBABILITY = 0.8
_TRACKED_PROBABILITY = 0.1  # tracked contours cost several times as much as simulated ones
_SPLIT_PROBABILITY = 0.3
_LOUDNESS_EXPONENT = 0.4
_PADDING_MULTIPLE = 16  # the convolutions have a setup cost for each new input shape


class VoiceBatch(NamedTuple):
    """The four inputs of the voice network, then the targets.

    The floating-point inputs are bfloat16, to save memory.
    """

    units: Tensor  # (rows, FREQUENCY_BIN_COUNT, UNIT_INPUT_COUNT), for all mixtures
    frames: Tensor  # (rows, FRAME_INPUT_COUNT), for all mixtures
    chunk_rows: Tensor  # (mixtures, chunks, MAX_CHUNK_FRAMES): row indices, 0 for padding
    pairs: Tensor  # (mixtures, chunks, chunks, PAIR_INPUT_COUNT)
    source_signs: Tensor  # (mixtures, chunks): 1 for the first source, -1 for the second
    weights: Tensor  # (mixtures, chunks): 0 for padding
    identities: Tensor  # (mixtures, 2): the class of each source's talker and speed


class _Example(NamedTuple):
    """One mixture of a `VoiceBatch`, before padding."""

    inputs: EmbeddingInputs
    source_signs: Floats
    weights: Floats
    identities: Ints


def _create_example(
    mixture: TrainingMixture, contours: list[Contour], identities: Ints
) -> _Example:
    inputs = compute_embedding_inputs(mixture.samples, contours)
    if draw_bernoulli(_SPLIT_PROBABILITY):
        # Mask the attention between the two halves. Their embeddings must still be comparable,
        # as must those of the sections of a long recording.
        is_first_half = np.array([chunk.start for chunk in inputs.chunks]) < _FRAME_COUNT // 2
        inputs.pairs[..., -1] = is_first_half[:, None] != is_first_half
    targets = compute_talker_targets(mixture, inputs.chunks)
    source_indices = (targets < 0).astype(int)
    frame_loudness = mixture.power**_LOUDNESS_EXPONENT
    chunk_loudness = np.array(
        [
            frame_loudness[source_index, chunk.frame_slice].sum()
            for source_index, chunk in zip(source_indices, inputs.chunks, strict=True)
        ]
    )
    weights = targets**2 * chunk_loudness / (chunk_loudness.sum() + 1e-9)
    return _Example(inputs, np.sign(targets), weights, identities)


def _generate_examples(pool: SpeechPool) -> Iterator[_Example]:
    """Yield examples indefinitely, omitting the mixtures that have no contours."""
    while True:
        talker_pairs = draw_perturbed_pairs(pool, 1, _SIMILAR_PITCH_PROBABILITY)
        talker_pairs, identities = quantize_speeds(talker_pairs)
        (mixture,) = split_batch(generate_mixtures(pool, talker_pairs, _FRAME_COUNT))
        is_tracked = draw_bernoulli(_TRACKED_PROBABILITY)
        contours = track_contours(mixture) if is_tracked else simulate_contours(mixture)
        if contours:
            yield _create_example(mixture, contours, identities[0].cpu().numpy())


def _concatenate_rows(arrays: list[Floats]) -> Tensor:
    """Concatenate `arrays` along their first axis as bfloat16, and pad that axis with zeros."""
    row_count = sum(map(len, arrays))
    padded_row_count = row_count + -row_count % (_PADDING_MULTIPLE * len(arrays))
    rows = np.zeros_like(arrays[0], shape=(padded_row_count, *arrays[0].shape[1:]))
    np.concatenate(arrays, out=rows[:row_count])
    return torch.from_numpy(rows).bfloat16()


def _collate_examples(examples: list[_Example]) -> VoiceBatch:
    padded_chunk_count = max(len(example.source_signs) for example in examples)
    padded_chunk_count += -padded_chunk_count % _PADDING_MULTIPLE
    shape = (len(examples), padded_chunk_count)
    chunk_rows = np.zeros((*shape, MAX_CHUNK_FRAMES), int)
    pairs = np.zeros((*shape, padded_chunk_count, PAIR_INPUT_COUNT), np.float32)
    pairs[..., -1] = 1  # masks the attention to and from padding
    source_signs, weights = np.zeros((2, *shape), np.float32)
    row_offset = 0
    for index, example in enumerate(examples):
        inputs = example.inputs
        chunk_count = len(inputs.chunks)
        chunk_rows[index, :chunk_count] = (inputs.chunk_rows + row_offset) * (inputs.chunk_rows > 0)
        row_offset += len(inputs.units)
        pairs[index, :chunk_count, :chunk_count] = inputs.pairs
        source_signs[index, :chunk_count] = example.source_signs
        weights[index, :chunk_count] = example.weights
    return VoiceBatch(
        _concatenate_rows([example.inputs.units for example in examples]),
        _concatenate_rows([example.inputs.frames for example in examples]),
        torch.from_numpy(chunk_rows),
        torch.from_numpy(pairs).bfloat16(),
        torch.from_numpy(source_signs),
        torch.from_numpy(weights),
        torch.from_numpy(np.stack([example.identities for example in examples])),
    )


def generate_voice_batch(pool: SpeechPool, mixture_count: int) -> VoiceBatch:
    """Generate a batch of mixtures that each have at least one contour, on the CPU."""
    return _collate_examples(list(islice(_generate_examples(pool), mixture_count)))
