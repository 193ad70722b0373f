"""The inputs of the voice network, for both training and inference."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT
from cochannel_gui.tandem.contours import Contour, rasterize_contours
from cochannel_gui.tandem.features import compute_unit_features, hertz_to_octaves
from cochannel_gui.utils.arrays import Floats, Ints, compute_signed_gaps

_MIN_CHUNK_FRAMES = 3
MAX_CHUNK_FRAMES = 7
FREQUENCY_BIN_COUNT = CHANNEL_COUNT // 2
UNIT_INPUT_COUNT = 16
FRAME_INPUT_COUNT = 16
PAIR_INPUT_COUNT = 10


@dataclass(frozen=True)
class EmbeddingInputs:
    """Contours concatenated as one row per frame, with a row of zeros before each contour."""

    chunks: list[Contour]  # the contours after `split_into_chunks`
    contour_indices: Ints  # (chunks,): the contour that each chunk is part of
    units: Floats  # (rows, FREQUENCY_BIN_COUNT, UNIT_INPUT_COUNT)
    frames: Floats  # (rows, FRAME_INPUT_COUNT)
    chunk_rows: Ints  # (chunks, MAX_CHUNK_FRAMES): each chunk's row indices, padded with 0
    pairs: Floats  # (chunks, chunks, PAIR_INPUT_COUNT)


def split_into_chunks(contour: Contour) -> list[Contour]:
    """Split `contour` where its curvature is highest, into chunks short enough for one talker."""
    slope = np.diff(np.log(contour.pitch), prepend=np.log(contour.pitch[0]))
    curvature = abs(slope - np.convolve(slope, [0.5, 0, 0.5])[1:-1]).tolist()
    offsets = [0]
    while len(curvature) - offsets[-1] > MAX_CHUNK_FRAMES:
        min_offset = offsets[-1] + _MIN_CHUNK_FRAMES
        max_offset = min(offsets[-1] + MAX_CHUNK_FRAMES, len(curvature) - _MIN_CHUNK_FRAMES)
        offsets.append(max(range(min_offset, max_offset + 1), key=curvature.__getitem__))
    starts = [contour.start + offset for offset in offsets]
    return list(map(contour.slice_frames, starts, [*starts[1:], contour.stop], strict=True))


def assign_tracks(contours: Sequence[Contour]) -> list[int]:
    """Return a track index, 0 or 1, for each contour, such that two that overlap differ."""
    track_indices = [0] * len(contours)
    track_stops = [0, 0]
    for index in sorted(range(len(contours)), key=lambda index: contours[index].start):
        track_index = track_indices[index] = int(track_stops[1] < track_stops[0])
        track_stops[track_index] = max(track_stops[track_index], contours[index].stop)
    return track_indices


def _compute_unit_inputs(
    signal: Floats, start: int, tracks: Floats, row_tracks: Ints, row_frames: Ints
) -> Floats:
    """Return (rows, inputs, bins): log energy, periodicity on both tracks, and bin position."""
    energy, periodicity = compute_unit_features(signal, start, tracks, channel_step=2)
    inputs = np.empty((len(row_frames), UNIT_INPUT_COUNT, FREQUENCY_BIN_COUNT), np.float32)
    inputs[:, :3] = energy.transpose(1, 0, 2)[row_frames]
    inputs[:, 3:9] = 1.5 * periodicity[row_tracks, :, row_frames]
    inputs[:, 9:15] = 1.5 * periodicity[1 - row_tracks, :, row_frames]
    inputs[:, 15] = np.linspace(-1, 1, FREQUENCY_BIN_COUNT)
    return inputs


def _compute_frame_inputs(
    target_pitch: Floats, competing_pitch: Floats, start_rows: Ints
) -> Floats:
    """Return (rows, inputs) from each row's pitch in Hz on its own track and on the other.

    `start_rows` holds the row of each contour's first frame.
    """
    target_octaves = hertz_to_octaves(target_pitch)
    competing_octaves = hertz_to_octaves(competing_pitch)
    slope = np.diff(target_octaves, prepend=0)
    slope[start_rows] = 0
    phases = target_octaves * np.array([[2], [4], [8], [16], [32]])
    is_overlapped = competing_pitch > 0
    inputs = [
        np.ones(len(target_pitch)),
        2 * target_octaves,
        30 * slope,
        is_overlapped,
        competing_octaves,
        is_overlapped / (1 + 10 * abs(target_octaves - competing_octaves)),
        *np.cos(phases),
        *np.sin(phases),
    ]
    return np.stack(inputs, axis=1, dtype=np.float32)


def _compute_pair_inputs(chunks: Sequence[Contour], contour_indices: Ints) -> Floats:
    """Return (chunks, chunks, inputs): the relative time and pitch of each pair of chunks."""
    starts, stops = np.array([(chunk.start, chunk.stop) for chunk in chunks], np.float32).T
    first_octaves, middle_octaves, last_octaves = np.log2(
        [chunk.pitch[[0, len(chunk.pitch) // 2, -1]] for chunk in chunks]
    ).T
    signed_gaps = compute_signed_gaps(starts, stops)
    gaps = np.maximum(signed_gaps, 0)
    is_later = starts > starts[:, None]
    forward_jumps = first_octaves - last_octaves[:, None]
    pitch_jumps = abs(np.where(is_later, forward_jumps, forward_jumps.T))
    is_same_contour = contour_indices[:, None] == contour_indices
    inputs = [
        np.clip(-signed_gaps / 3, 0, 1) * ~is_same_contour,
        is_same_contour,
        is_same_contour * (signed_gaps == 0),
        np.where(is_later, 1, -1) / (1 + gaps / 10),
        1 / (1 + gaps / 4),
        1 / (1 + gaps / 50),
        np.minimum(2 * pitch_jumps, 2),
        1 / (1 + 15 * pitch_jumps),
        np.clip(2 * (middle_octaves - middle_octaves[:, None]), -2, 2),
        np.zeros_like(gaps),  # training sets this to mask the attention between two chunks
    ]
    return np.stack(inputs, axis=-1, dtype=np.float32)


def _list_chunk_rows(chunks: Sequence[Contour], row_offsets: Ints) -> Ints:
    """Return `EmbeddingInputs.chunk_rows`. A frame's row is the frame plus its chunk's offset."""
    start_rows, stop_rows = row_offsets + np.array([(c.start, c.stop) for c in chunks]).T
    rows = start_rows[:, None] + np.arange(MAX_CHUNK_FRAMES)
    return np.asarray(rows * (rows < stop_rows[:, None]))


def compute_embedding_inputs(signal: Floats, contours: Sequence[Contour]) -> EmbeddingInputs:
    """Return the inputs for one or more `contours` of a 16 kHz signal of unit RMS."""
    start = min(contour.start for contour in contours)
    stop = max(contour.stop for contour in contours)
    track_indices = assign_tracks(contours)
    tracks = rasterize_contours(contours, track_indices, stop)[:, start:]
    row_counts = np.array([len(contour.pitch) + 1 for contour in contours])
    row_tracks = np.repeat(track_indices, row_counts)
    row_frames = np.concatenate([np.arange(c.start - 1, c.stop) for c in contours]) - start
    padding_rows = np.cumsum(row_counts) - row_counts
    start_rows = padding_rows + 1

    unit_inputs = _compute_unit_inputs(signal, start, tracks, row_tracks, row_frames)
    frame_inputs = _compute_frame_inputs(
        tracks[row_tracks, row_frames], tracks[1 - row_tracks, row_frames], start_rows
    )
    unit_inputs[padding_rows] = 0
    frame_inputs[padding_rows] = 0

    chunks_by_contour = [split_into_chunks(contour) for contour in contours]
    chunks = list(chain.from_iterable(chunks_by_contour))
    contour_indices = np.repeat(np.arange(len(contours)), list(map(len, chunks_by_contour)))
    row_offsets = start_rows - [contour.start for contour in contours]
    return EmbeddingInputs(
        chunks=chunks,
        contour_indices=contour_indices,
        units=unit_inputs.transpose(0, 2, 1),
        frames=frame_inputs,
        chunk_rows=_list_chunk_rows(chunks, row_offsets[contour_indices]),
        pairs=_compute_pair_inputs(chunks, contour_indices),
    )
