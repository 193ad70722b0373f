"""Runs the voice network along pitch contours."""

from collections.abc import Sequence

import numpy as np

from cochannel_gui.tandem.contours import Contour
from cochannel_gui.tandem.embedding_inputs import compute_embedding_inputs
from cochannel_gui.utils.arrays import Floats
from cochannel_gui.utils.inference import run_network

EMBEDDING_SIZE = 48
VOICE_MODEL_VERSION = 2  # embeddings of different versions cannot be compared


def compute_embeddings(signal: Floats, contours: Sequence[Contour]) -> list[Floats]:
    """Return float16 unit vectors (frames, EMBEDDING_SIZE) for each contour.

    `signal` is at 16 kHz and has unit RMS. All frames of one chunk have the same embedding.
    """
    if not contours:
        return []
    inputs = compute_embedding_inputs(signal, contours)
    (chunk_embeddings,) = run_network(
        "voice",
        units=inputs.units,
        frames=inputs.frames,
        members=inputs.chunk_rows,
        pairs=inputs.pairs,
    )
    chunk_lengths = [len(chunk.pitch) for chunk in inputs.chunks]
    embeddings = np.repeat(chunk_embeddings.astype(np.float16), chunk_lengths, axis=0)
    return np.split(embeddings, np.cumsum([len(contour.pitch) for contour in contours])[:-1])
