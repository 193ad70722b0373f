"""Statistics of streams and segments, for tables and for comparing separations."""

import numpy as np

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.separation import Separation
from cochannel_gui.edits.items import Item
from cochannel_gui.pipeline.masks import (
    compute_segment_evidence,
    compute_segment_talkers,
    compute_segment_unit_talkers,
)
from cochannel_gui.pipeline.sequential_grouping import build_search_problem
from cochannel_gui.tandem.contours import Contour
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.utils.arrays import Bools, Floats, Ints

# One row for each stream or segment.
ROW_DTYPE = np.dtype(
    [
        ("section_index", np.int32),
        ("index", np.int32),
        ("is_segment", bool),
        ("stream_id", np.int64),  # 0 for a segment
        ("start", float),  # seconds
        ("end", float),  # seconds
        ("pitch", np.float32),  # mean in Hz; NaN for a segment
        ("energy", np.float32),  # dB
        ("talker", np.int8),
        ("lock_state", np.int8),
        ("margin", np.float32),  # the decrease in J if this stream alone changed talker
        ("uncertainty", np.float32),  # error probability times energy; 0 unless unlocked
        ("is_changed", bool),  # set by the caller, from `find_changed_streams`
        ("overlap_frame_count", np.int32),  # with other streams of the same talker
    ]
)
_MAX_MATCHING_PITCH_DEVIATION = 0.05  # relative


def row_to_item(row: np.void) -> Item:
    """Return the item that a row of ROW_DTYPE describes."""
    return Item(int(row["section_index"]), int(row["index"]), bool(row["is_segment"]))


def find_same_talker_overlaps(separation: Separation, section_index: int) -> Bools:
    """Return (2, frames): where each talker has more than one active stream."""
    section = separation.sections[section_index]
    talker_indices = separation.groupings[section_index].talker_indices
    stream_counts = np.zeros((2, section.frame_count), int)
    for stream, talker in zip(section.streams, talker_indices, strict=True):
        stream_counts[talker, stream.frame_slice] += stream.is_active
    return stream_counts > 1


def _energy_to_decibels(energy: Floats) -> Floats:
    return np.asarray(10 * np.log10(energy + 1e-7))


def _create_rows(section_index: int, row_count: int) -> np.ndarray:
    rows = np.zeros(row_count, ROW_DTYPE)
    rows["section_index"] = section_index
    rows["index"] = np.arange(row_count)
    return rows


def build_stream_rows(separation: Separation, section_index: int) -> np.ndarray:
    """Build a row of ROW_DTYPE for each stream of a section, including discarded ones."""
    section = separation.sections[section_index]
    talker_indices = separation.groupings[section_index].talker_indices
    starts = section.start + section.stream_starts
    stops = starts + section.stream_lengths
    rows = _create_rows(section_index, len(talker_indices))
    rows["stream_id"] = [stream.stream_id for stream in section.streams]
    rows["start"] = starts / FRAME_RATE
    rows["end"] = np.minimum(stops / FRAME_RATE, separation.recording.duration_seconds)
    rows["pitch"] = [stream.pitch.mean() for stream in section.streams]
    rows["energy"] = _energy_to_decibels(section.stream_energy)
    rows["talker"] = talker_indices
    rows["lock_state"] = section.lock_states
    if problem := build_search_problem(separation, section_index):
        rows["margin"] = problem.objective.compute_margins(talker_indices)
        error_probabilities = problem.objective.estimate_error_probabilities(talker_indices)
        rows["uncertainty"] = error_probabilities * section.stream_energy * section.is_unlocked
        is_overlapping = find_same_talker_overlaps(separation, section_index)
        overlap_frame_counts = [
            is_overlapping[talker, stream.frame_slice].sum()
            for stream, talker in zip(section.streams, talker_indices, strict=True)
        ]
        rows["overlap_frame_count"] = overlap_frame_counts * section.is_active
    return rows


def build_segment_rows(separation: Separation, section_index: int) -> np.ndarray:
    """Build a row of ROW_DTYPE for each segment of a section that has any units."""
    section = separation.sections[section_index]
    times = (section.start + section.segment_ranges) / FRAME_RATE
    rows = _create_rows(section_index, section.segment_count)
    rows["is_segment"] = True
    rows["start"], rows["end"] = np.minimum(times, separation.recording.duration_seconds)
    rows["pitch"] = rows["margin"] = np.nan
    rows["energy"] = _energy_to_decibels(section.segment_energy)
    rows["talker"] = compute_segment_talkers(separation, section_index)
    rows["lock_state"] = [
        section.segment_overrides.get(index, LockState.UNLOCKED) for index in range(len(rows))
    ]
    return rows[section.segment_energy > 0]


def compute_item_evidence(separation: Separation, segment: Item) -> Floats:
    """Return Ea and Eb (2,): the segment's energy inside each complementary mask."""
    section = separation.sections[segment.section_index]
    talker_indices = separation.groupings[segment.section_index].talker_indices
    return compute_segment_evidence(section, talker_indices)[:, segment.index]


def compute_segment_shares(separation: Separation, segment: Item) -> Floats:
    """Return (3,): the fractions of the segment's energy that go to each talker and to nobody."""
    section = separation.sections[segment.section_index]
    units = segment.find_units(section)
    talkers = compute_segment_unit_talkers(separation, segment.section_index)[units]
    energies = np.bincount(talkers % 3, section.energy[units], 3)
    return np.asarray(energies / section.segment_energy[segment.index])


def _get_pitch(contour: Contour, frame: int) -> float:
    """Return the pitch in Hz at `frame`, or 0 outside `contour`."""
    is_inside = contour.start <= frame < contour.stop
    return float(contour.pitch[frame - contour.start]) if is_inside else 0


def _has_matching_pitch(contour: Contour, candidate: Contour) -> bool:
    """Return whether `candidate` has about the pitch of `contour` at the latter's middle frame."""
    frame = (contour.start + contour.stop) // 2
    pitch_ratio = _get_pitch(candidate, frame) / _get_pitch(contour, frame)
    return abs(pitch_ratio - 1) < _MAX_MATCHING_PITCH_DEVIATION


def find_changed_streams(separation: Separation, reference: Separation, section_index: int) -> Ints:
    """Return the indices of a section's streams that differ from `reference`.

    A stream differs if no stream of its talker in `reference` has its pitch at its middle frame.
    """
    if section_index >= len(reference.sections):
        return np.zeros(0, int)
    section = separation.sections[section_index]
    talker_indices = separation.groupings[section_index].talker_indices
    reference_section = reference.sections[section_index]
    reference_talkers = reference.groupings[section_index].talker_indices
    if section.streams is reference_section.streams and talker_indices is reference_talkers:
        return np.zeros(0, int)
    if section.stream_units is reference_section.stream_units:
        return np.flatnonzero(talker_indices != reference_talkers)
    candidates = list(zip(reference_section.streams, reference_talkers, strict=True))

    def has_match(stream: Contour, talker: int) -> bool:
        return any(
            candidate_talker == talker and _has_matching_pitch(stream, candidate)
            for candidate, candidate_talker in candidates
        )

    pairs = zip(section.streams, talker_indices, strict=True)
    return np.flatnonzero([not has_match(stream, talker) for stream, talker in pairs])
