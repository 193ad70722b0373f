"""Computes the gains that route a section's two slots to the talkers, from its grouping."""

import numpy as np

from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.unit_maps import map_values_to_units, to_binary_masks
from cochannel_gui.grouping.talkers import TalkerClusters
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.tandem.streams import find_slot_streams
from cochannel_gui.utils.arrays import Bools, Floats, Ints

# The evidence for a talker in a slot decays exponentially with the distance from a stream.
_SAME_SLOT_DECAY_FRAMES = 8
_OTHER_SLOT_DECAY_FRAMES = 4
_ACTIVITY_DECAY_FRAMES = 15
_OTHER_SLOT_WEIGHT = 2
_ACTIVITY_WEIGHT = 0.02
_EVIDENCE_EXPONENT = 1.5
_EPSILON = 1e-200


def get_single_talker(separation: Separation, section_index: int) -> int:
    """Return the talker index that receives the whole section if `talker_count` is under 2."""
    section = separation.sections[section_index]
    active_talkers = separation.groupings[section_index].talker_indices[section.is_active]
    return int(max(active_talkers, default=section.is_swapped))


def compute_distances(flags: Bools) -> Floats:
    """Return each frame's distance to the nearest true frame on the last axis, or infinity."""
    frames = np.arange(flags.shape[-1])
    previous_frames = np.maximum.accumulate(np.where(flags, frames, -np.inf), axis=-1)
    next_frames = np.minimum.accumulate(np.where(flags, frames, np.inf)[..., ::-1], axis=-1)
    return np.asarray(np.minimum(frames - previous_frames, next_frames[..., ::-1] - frames))


def _find_discarded_frames(section: Section) -> Bools:
    """Return (2, frames): where each slot holds a discarded stream."""
    is_discarded = np.zeros((2, section.frame_count), bool)
    for stream in section.streams:
        is_discarded[stream.slot, stream.frame_slice] |= not stream.is_active
    return is_discarded


def _route_slots(slot_streams: Ints, talker_indices: Ints) -> tuple[Floats, Floats]:
    """Return each slot's gain to the first talker, and each talker's activity, both (2, frames).

    A stream's frames go to its talker. Between streams, a slot goes to a talker who has a stream
    nearby: in that slot, or in either if the other talker occupies the other slot.
    """
    slot_talkers = map_values_to_units(slot_streams, talker_indices)
    distances = compute_distances(to_binary_masks(slot_talkers))  # (talkers, slots, frames)
    activity = np.exp(-distances.min(axis=1) / _ACTIVITY_DECAY_FRAMES)
    exclusion = _OTHER_SLOT_WEIGHT * np.exp(-distances[::-1, ::-1] / _OTHER_SLOT_DECAY_FRAMES)
    evidence = np.exp(-distances / _SAME_SLOT_DECAY_FRAMES)
    evidence += activity[:, None] * (_ACTIVITY_WEIGHT + exclusion)
    evidence = evidence**_EVIDENCE_EXPONENT + _EPSILON
    slot_gains = np.where(slot_streams > 0, slot_talkers == 0, evidence[0] / evidence.sum(axis=0))
    return slot_gains, activity


def _weight_by_confidence(
    slot_gains: Floats, slot_streams: Ints, section: Section, clusters: TalkerClusters
) -> Floats:
    """Shrink the gains (2, frames) of unlocked, low-confidence streams toward 0.5.

    Half of a stream's amplitude in the wrong output has a quarter of the whole's error energy.
    """
    confidence = clusters.compute_confidence(section.compute_adapted_means(clusters))
    weights = np.where(section.is_unlocked, confidence, 1)
    return np.asarray(0.5 + (slot_gains - 0.5) * np.array([1, *weights]).take(slot_streams))


def _compute_grouped_gains(separation: Separation, section_index: int) -> Floats:
    section = separation.sections[section_index]
    grouping = separation.groupings[section_index]
    if separation.talker_count < 2:
        gain = 1 - get_single_talker(separation, section_index)
        return np.full((3, section.frame_count), gain, np.float32)
    if section.has_grouped_slots(grouping.talker_indices):
        constant_gains = [[not section.is_swapped], [section.is_swapped], [0.5]]
        return np.repeat(np.array(constant_gains, np.float32), section.frame_count, axis=1)
    slot_streams = find_slot_streams(section.streams, section.frame_count)
    slot_gains, activity = _route_slots(slot_streams, grouping.talker_indices)
    if separation.uses_confidence_weighting and not grouping.skips_confidence_weighting:
        clusters = separation.talker_clusters
        slot_gains = _weight_by_confidence(slot_gains, slot_streams, section, clusters)
    # Noise and discarded streams go to the louder talker, so that a silent talker stays silent.
    is_discarded = _find_discarded_frames(section) & (slot_streams == 0)
    power = np.stack([slot_gains, 1 - slot_gains]) * section.slots.power * ~is_discarded
    talker_power = activity * (power.sum(axis=1) + 1e-9) + _EPSILON
    residual_gains = talker_power[0] / talker_power.sum(axis=0)
    slot_gains = np.where(is_discarded, residual_gains, slot_gains)
    return np.vstack([slot_gains, residual_gains], dtype=np.float32)


def compute_gains(separation: Separation, section_index: int) -> Floats:
    """Return the first talker's float32 gains (3, frames), with the user's ranges applied.

    The rows apply to the two slots and to the residual, which is the mixture minus both slots.
    The second talker's gains are `Section.is_speech` minus these.
    """
    gains = _compute_grouped_gains(separation, section_index)
    states = separation.sections[section_index].range_states
    if states is None:
        return gains
    return np.where(states == LockState.UNLOCKED, gains, states == LockState.FIRST_TALKER)
