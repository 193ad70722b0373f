"""Splits a recording into sections, and finds the streams, slots and segments of each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from itertools import pairwise

import numpy as np

from cochannel_gui.auditory.cochleagram import compute_cochleagram, quantize_energy
from cochannel_gui.auditory.filterbank import CHANNEL_COUNT, FRAME_RATE
from cochannel_gui.core.recording import Recording
from cochannel_gui.core.section import Section, create_blank_section
from cochannel_gui.grouping.objective import hill_climb
from cochannel_gui.grouping.pooling import pool_embeddings
from cochannel_gui.pipeline.front_end import (
    build_streams,
    estimate_slots,
    find_section_contours,
    remove_false_streams,
)
from cochannel_gui.pipeline.linking import cluster_section_streams
from cochannel_gui.pipeline.sequential_grouping import build_section_objective
from cochannel_gui.settings import FeatureKind, Settings, Stage
from cochannel_gui.tandem.contours import Contour
from cochannel_gui.tandem.slots import build_slots, create_silent_slots
from cochannel_gui.tandem.streams import (
    assign_slots,
    assign_units_to_streams,
    split_at_talker_changes,
)
from cochannel_gui.unvoiced.segments import find_onset_offset_segments, find_unvoiced_segments
from cochannel_gui.utils.arrays import Ints
from cochannel_gui.utils.cancellation import CancelCheck, never_cancel

_TARGET_SECTION_FRAMES = 5 * FRAME_RATE
_MAX_BOUNDARY_SHIFT_FRAMES = _TARGET_SECTION_FRAMES // 6
_BOUNDARY_WINDOW_FRAMES = 8  # over which power is summed to choose a boundary


class AnalysisLevel(IntEnum):
    """How much of the analysis to run. Each level includes the lower ones."""

    SLOTS = 0  # sufficient for the refined stage with learned features
    UNITS = 1  # adds `Section.stream_units`
    ENERGY = 2  # adds `Section.levels`, which is all zero below this level
    SEGMENTS = 3  # adds `Section.segment_units`


def get_required_analysis_level(stage: Stage, settings: Settings) -> AnalysisLevel:
    """Return the lowest level from which `stage` can be rendered with `settings`."""
    if stage == Stage.UNVOICED:
        return AnalysisLevel.SEGMENTS
    if settings.features == FeatureKind.GFCC:
        return AnalysisLevel.ENERGY
    return AnalysisLevel.SLOTS if stage == Stage.REFINED else AnalysisLevel.UNITS


def plan_sections(recording: Recording) -> list[tuple[int, int]]:
    """Return the start and stop frames of sections of about 5 s, split at local power minima."""
    section_count = max(1, round(recording.frame_count / _TARGET_SECTION_FRAMES))
    boundaries = []
    for index in range(1, section_count):
        start = index * recording.frame_count // section_count - _MAX_BOUNDARY_SHIFT_FRAMES
        hop_power = recording.hop_power[start : start + 2 * _MAX_BOUNDARY_SHIFT_FRAMES]
        window_power = np.convolve(hop_power, np.ones(_BOUNDARY_WINDOW_FRAMES), "valid")
        boundaries.append(start + _BOUNDARY_WINDOW_FRAMES // 2 + int(window_power.argmin()))
    return list(pairwise([0, *boundaries, recording.frame_count]))


def compute_section_levels(recording: Recording, start: int, stop: int) -> Ints:
    """Return the uint8 cochleagram (frames, channels), relative to the recording's level."""
    energy = compute_cochleagram(recording.analysis_samples, start, stop)
    return quantize_energy(energy / np.float32(recording.level**2))


def assign_stream_units(section: Section) -> Section:
    """Assign to each stream the units that its slot dominates."""
    units = assign_units_to_streams(section.streams, section.slots.mask)
    return section.with_streams(section.streams, units)


def assign_segment_units(section: Section, onset_offset_segments: Ints | None = None) -> Section:
    """Find the unvoiced segments. `onset_offset_segments` are computed unless they are given."""
    if onset_offset_segments is None:
        onset_offset_segments = find_onset_offset_segments(section.levels)
    units = find_unvoiced_segments(onset_offset_segments, section.stream_units > 0)
    return replace(section, segment_units=units, segment_overrides={})


def _estimate_talker_indices(section: Section) -> Ints:
    """Group the streams of `section` alone, by hill climbing from their nearest centroids."""
    clusters = cluster_section_streams([section])
    if clusters.is_single_talker:
        return np.zeros(len(section.streams), np.int8)
    objective = build_section_objective(section, Settings(), clusters)
    return hill_climb(objective, clusters.find_nearest_talkers(section.mean_embeddings))


def separate_contours(
    recording: Recording,
    section: Section,
    contours: Sequence[Contour],
    check_cancelled: CancelCheck = never_cancel,
) -> Section:
    """Return `section` with the streams and slots of `contours`. The streams have no units yet."""
    check_cancelled()
    streams = build_streams(recording, section, contours)
    check_cancelled()
    streams = [part for stream in streams for part in split_at_talker_changes(stream)]
    section = replace(section, slots=create_silent_slots(section.frame_count)).with_streams(streams)
    if not streams:
        return section
    streams = assign_slots(section.streams, _estimate_talker_indices(section), section.frame_count)
    slots = build_slots(estimate_slots(recording, section, streams).waveforms)
    check_cancelled()
    section = replace(section, streams=tuple(streams), slots=slots)
    pooled_streams = pool_embeddings(section.streams, section.embedding_weights)
    return replace(section, streams=tuple(pooled_streams))


def analyze_section(
    recording: Recording,
    start: int,
    stop: int,
    level: AnalysisLevel,
    check_cancelled: CancelCheck = never_cancel,
) -> Section:
    """Analyze the frames [`start`, `stop`) up to `level`."""
    check_cancelled()
    cochleagram: Ints = np.broadcast_to(np.uint8(0), (stop - start, CHANNEL_COUNT))
    if level >= AnalysisLevel.ENERGY:
        cochleagram = compute_section_levels(recording, start, stop)
    section = create_blank_section(start, cochleagram)
    check_cancelled()
    contours = find_section_contours(recording, section)
    section = separate_contours(recording, section, contours, check_cancelled)
    section = remove_false_streams(recording, section)
    if level >= AnalysisLevel.UNITS:
        section = assign_stream_units(section)
    check_cancelled()
    return assign_segment_units(section) if level >= AnalysisLevel.SEGMENTS else section


def analyze_sections(
    recording: Recording, level: AnalysisLevel = AnalysisLevel.SEGMENTS, thread_count: int = 1
) -> Iterator[Section]:
    """Return an iterator over the analyzed sections, in order of time."""
    frame_ranges = plan_sections(recording)
    if thread_count == 1 or len(frame_ranges) == 1:
        return (analyze_section(recording, start, stop, level) for start, stop in frame_ranges)
    from joblib import Parallel, delayed

    parallel = Parallel(thread_count, backend="threading", batch_size=1, return_as="generator")
    jobs = (delayed(analyze_section)(recording, start, stop, level) for start, stop in frame_ranges)
    return iter(parallel(jobs))
