"""The talkers' time-frequency masks at each stage."""

from collections.abc import Callable

import numpy as np

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT
from cochannel_gui.core.external_separation import ExternalSeparation
from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.unit_maps import map_values_to_units, to_binary_masks
from cochannel_gui.pipeline.routing import compute_gains, get_single_talker
from cochannel_gui.settings import Stage, UnvoicedRule
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.tandem.slots import dequantize_mask
from cochannel_gui.unvoiced.assignment import (
    UNASSIGNED,
    assign_segments,
    compute_complementary_masks,
)
from cochannel_gui.unvoiced.segments import find_unvoiced_segments
from cochannel_gui.utils.arrays import Bools, Floats, Ints, sum_by_id


def compute_voiced_unit_talkers(section: Section, talker_indices: Ints) -> Ints:
    """Return (frames, channels): the talker of each unit's active stream, or UNASSIGNED."""
    stream_talkers = np.where(section.is_active, talker_indices, UNASSIGNED)
    return map_values_to_units(section.stream_units, stream_talkers)


def compute_section_complements(section: Section, talker_indices: Ints) -> Bools:
    """Return the complementary masks Ca and Cb (2, frames, channels)."""
    voiced_masks = to_binary_masks(compute_voiced_unit_talkers(section, talker_indices))
    return compute_complementary_masks(voiced_masks, section.build_pitch_tracks(talker_indices) > 0)


def _sum_evidence(section: Section, complements: Bools, segment_units: Ints) -> Floats:
    count = int(segment_units.max())
    return np.stack([sum_by_id(segment_units, e, count) for e in section.energy * complements])


def compute_segment_evidence(section: Section, talker_indices: Ints) -> Floats:
    """Return Ea and Eb (2, segments): each segment's energy inside Ca and inside Cb."""
    complements = compute_section_complements(section, talker_indices)
    return _sum_evidence(section, complements, section.segment_units)


def compute_segment_talkers(separation: Separation, section_index: int) -> Ints:
    """Return int8 (segments,): each segment's talker, or UNASSIGNED. Overrides take precedence."""
    section = separation.sections[section_index]
    segment_talkers: Ints
    if separation.talker_count < 2:
        talker = get_single_talker(separation, section_index)
        segment_talkers = np.full(section.segment_count, talker, np.int8)
    else:
        talker_indices = separation.groupings[section_index].talker_indices
        segment_talkers = assign_segments(compute_segment_evidence(section, talker_indices))
    segment_talkers[list(section.segment_overrides)] = list(section.segment_overrides.values())
    if section.range_states is not None:
        states = section.range_states[section.segment_ranges.sum(axis=0) // 2]
        segment_talkers = np.where(states == LockState.UNLOCKED, segment_talkers, states)
        segment_talkers[states == LockState.DISCARDED] = UNASSIGNED
    return segment_talkers


def _assign_segment_parts(section: Section, talker_indices: Ints) -> Ints:
    """Return (frames, channels): each unit's talker by the published rule, or UNASSIGNED.

    Segments are cut to the frames with exactly one voiced talker, and each part is assigned alone.
    """
    complements = compute_section_complements(section, talker_indices)
    part_units = find_unvoiced_segments(section.segment_units, ~complements.any(axis=0), 1)
    part_talkers = assign_segments(_sum_evidence(section, complements, part_units))
    return map_values_to_units(part_units, part_talkers)


def compute_segment_unit_talkers(separation: Separation, section_index: int) -> Ints:
    """Return (frames, channels): each segment unit's talker by the unvoiced rule, or UNASSIGNED.

    A segment without an override is unassigned in the frames where its talker is voiced.
    """
    section = separation.sections[section_index]
    talker_indices = separation.groupings[section_index].talker_indices
    segment_talkers = compute_segment_talkers(separation, section_index)
    unit_talkers = whole_talkers = map_values_to_units(section.segment_units, segment_talkers)
    if separation.settings.unvoiced_rule == UnvoicedRule.PUBLISHED and separation.talker_count == 2:
        unit_talkers = _assign_segment_parts(section, talker_indices)
    is_voiced = section.build_pitch_tracks(talker_indices) > 0
    is_talker_voiced = (to_binary_masks(unit_talkers) & is_voiced[:, :, None]).any(axis=0)
    has_override = np.isin(section.segment_units - 1, list(section.segment_overrides))
    return np.select([has_override, is_talker_voiced], [whole_talkers, UNASSIGNED], unit_talkers)


def compute_overridden_unit_talkers(section: Section, talker_indices: Ints) -> Ints:
    """Return (frames, channels): the override of each unit's segment, or UNASSIGNED.

    This is for the refined stage, so it omits overrides that the slots already include, and those
    that a range replaces.
    """
    segment_talkers = np.full(section.segment_count, UNASSIGNED)
    if not section.has_grouped_slots(talker_indices):
        segment_talkers[list(section.segment_overrides)] = list(section.segment_overrides.values())
    unit_talkers = map_values_to_units(section.segment_units, segment_talkers)
    unit_talkers[section.copy_range_states() != LockState.UNLOCKED] = UNASSIGNED
    return unit_talkers


def _compute_soft_mask(separation: Separation, section_index: int) -> Floats:
    """Return the first talker's mask (frames, channels), which approximates the routed slots."""
    section = separation.sections[section_index]
    first_gains, second_gains, _ = compute_gains(separation, section_index)[:, :, None]
    slot_mask = dequantize_mask(section.slots.mask)
    soft_mask = second_gains + (first_gains - second_gains) * slot_mask
    if section.segment_overrides:
        talker_indices = separation.groupings[section_index].talker_indices
        unit_talkers = compute_overridden_unit_talkers(section, talker_indices)
        soft_mask = np.where(unit_talkers == UNASSIGNED, soft_mask, unit_talkers == 0)
    return np.asarray(soft_mask)


def _compute_grouped_masks(separation: Separation, section_index: int, stage: Stage) -> Floats:
    if stage == Stage.REFINED:
        soft_mask = _compute_soft_mask(separation, section_index)
        return np.stack([soft_mask, 1 - soft_mask])
    section = separation.sections[section_index]
    talker_indices = separation.groupings[section_index].talker_indices
    unit_talkers = compute_voiced_unit_talkers(section, talker_indices)
    if stage == Stage.UNVOICED:
        unit_talkers = np.maximum(
            unit_talkers, compute_segment_unit_talkers(separation, section_index)
        )
    return to_binary_masks(unit_talkers).astype(np.float32)


def compute_section_masks(separation: Separation, section_index: int, stage: Stage) -> Floats:
    """Return float32 masks (2, frames, channels): soft at the refined stage, otherwise binary.

    The user's ranges and painted units hold at every stage.
    """
    if isinstance(separation, ExternalSeparation):
        return separation.get_section_masks(section_index)
    masks = _compute_grouped_masks(separation, section_index, stage)
    states = separation.sections[section_index].compute_unit_states()
    if states is None:
        return masks
    return np.where(states == LockState.UNLOCKED, masks, to_binary_masks(states))


def concatenate_masks(
    separation: Separation,
    get_section_masks: Callable[[int], Floats],
    mask_count: int,
    start: int,
    stop: int,
) -> Floats:
    """Concatenate `get_section_masks(section_index)` over the frames [`start`, `stop`).

    The result is float32 (mask_count, frames, channels), and zero outside the analyzed frames.
    """
    masks = np.zeros((mask_count, stop - start, CHANNEL_COUNT), np.float32)
    for index in separation.get_section_indices(start, stop):
        section = separation.sections[index]
        if section.is_placeholder:
            continue
        overlap_start, overlap_stop = max(start, section.start), min(stop, section.stop)
        section_frames = slice(overlap_start - section.start, overlap_stop - section.start)
        output_frames = slice(overlap_start - start, overlap_stop - start)
        masks[:, output_frames] = get_section_masks(index)[:, section_frames]
    return masks


def compute_masks(separation: Separation, stage: Stage, start: int, stop: int) -> Floats:
    """Return both talkers' float32 masks (2, frames, channels) for the frames [`start`, `stop`)."""
    return concatenate_masks(
        separation, lambda index: compute_section_masks(separation, index, stage), 2, start, stop
    )
