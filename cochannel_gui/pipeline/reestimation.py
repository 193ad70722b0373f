"""The tandem iteration: rerun the separator on the grouped pitch, to find missed contours.

A round only adds contours, so it preserves the user's edits.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Separation
from cochannel_gui.pipeline.analysis import assign_stream_units
from cochannel_gui.pipeline.front_end import build_streams, estimate_slots
from cochannel_gui.pipeline.linking import replace_sections
from cochannel_gui.pipeline.range_locks import lock_streams_to_ranges
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.tandem.contours import find_contours
from cochannel_gui.tandem.slots import build_slots
from cochannel_gui.tandem.streams import Stream, assign_slots
from cochannel_gui.utils.arrays import Bools, Floats

_MAX_SAME_PITCH_DEVIATION = 0.035  # relative difference up to which two pitches are the same


def _find_new_pitch(section: Section, streams: Sequence[Stream], pitch: Floats) -> Bools:
    """Return (2, frames): where the slots' `pitch` belongs to no active or discarded stream."""
    guide = section.build_pitch_tracks(np.array([stream.slot for stream in streams], int))
    is_new = (guide == 0) & (abs(guide[::-1] - pitch) > _MAX_SAME_PITCH_DEVIATION * pitch)
    for stream in streams:
        is_new[:, stream.frame_slice] &= stream.is_active
    return np.asarray(is_new)


def _add_missed_streams(separation: Separation, section_index: int) -> Section:
    """Return the section with the contours that it missed, or the same object if there are none."""
    section = separation.sections[section_index]
    talker_indices = separation.groupings[section_index].talker_indices ^ section.is_swapped
    streams = assign_slots(section.streams, talker_indices, section.frame_count)
    estimate = estimate_slots(separation.recording, section, streams)
    new_pitch = estimate.pitch * _find_new_pitch(section, streams, estimate.pitch)
    first_slot_contours, second_slot_contours = map(find_contours, new_pitch)
    new_contours = first_slot_contours + second_slot_contours
    if not new_contours:
        return section
    active_streams = [stream for stream in streams if stream.is_active]
    rebuilt_streams = build_streams(separation.recording, section, [*active_streams, *new_contours])
    for index, stream in enumerate(rebuilt_streams[len(active_streams) :]):
        slot = int(index >= len(first_slot_contours))
        embeddings = separation.talker_clusters.adapt_embeddings(stream.embeddings, slot)
        streams.append(replace(stream, embeddings=embeddings, slot=slot))
    section = replace(section, streams=tuple(streams), slots=build_slots(estimate.waveforms))
    return lock_streams_to_ranges(assign_stream_units(section))


def reestimate_sections(separation: Separation, section_indices: Iterable[int]) -> Separation:
    """Run one round on the given sections. Return `separation` itself if none gains a contour."""
    if separation.talker_count < 2 or separation.has_ideal_streams:
        return separation
    changes = {}
    for index in section_indices:
        section = _add_missed_streams(separation, index)
        if section is not separation.sections[index]:
            changes[index] = section
    return replace_sections(separation, changes) if changes else separation


def run_reestimation_rounds(separation: Separation, round_count: int) -> Separation:
    """Run `round_count` rounds with searches, each on the sections that the last round changed."""
    section_indices = list(range(len(separation.sections)))
    for _ in range(round_count):
        old_sections = separation.sections
        separation = search_pending_sections(reestimate_sections(separation, section_indices))
        section_indices = [
            i for i in section_indices if separation.sections[i] is not old_sections[i]
        ]
    return separation
