"""The frames of a section in which each talker's separated speech is audible."""

from typing import NamedTuple

import numpy as np

from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.unit_maps import to_binary_masks
from cochannel_gui.pipeline.masks import compute_overridden_unit_talkers
from cochannel_gui.pipeline.routing import compute_distances, compute_gains
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.utils.arrays import Bools, Floats, Ints, slice_with_padding

_MIN_POWER = 0.001  # relative to the square of the recording's level
_MIN_POWER_FRACTION = 0.15  # of both talkers' power
_MAX_UNVOICED_FRAMES = 50  # from the talker's nearest stream
_FULL_EVIDENCE_POWER = 0.1  # at and above which a voiced frame counts fully
_EDIT_EVIDENCE = 10.0  # of a frame that the user assigned


class SpeechActivity(NamedTuple):
    """Each array is (2, frames), with a row for each talker."""

    is_audible: Bools
    evidence: Floats  # that the talker speaks: 1 for a loud, voiced frame that is surely theirs
    is_excluded: Bools  # by a range of the other talker, or of no speech


def _compute_override_fractions(section: Section, talker_indices: Ints) -> Floats:
    """Return (2, frames): the fraction of energy in each talker's paint and locked segments."""
    if section.painted_talkers is None and not section.segment_overrides:
        return np.zeros((2, section.frame_count))
    painted = section.copy_painted_talkers()
    locked = compute_overridden_unit_talkers(section, talker_indices)
    masks = to_binary_masks(np.where(painted == UNASSIGNED, locked, painted))
    energy = section.energy
    return np.asarray((masks * energy).sum(axis=2) / (energy.sum(axis=1) + 1e-20))


def _compute_stream_evidence(section: Section, talker_indices: Ints, gains: Floats) -> Floats:
    """Return (2, frames), given the `gains` (talkers, slots, frames). It is 0 outside streams."""
    weights = np.sqrt(np.minimum(section.slots.power / _FULL_EVIDENCE_POWER, 1))
    weights = weights * abs(2 * gains - 1) + 1e-6
    evidence = np.zeros((2, section.frame_count), np.float32)
    for stream, talker in zip(section.streams, talker_indices.tolist(), strict=True):
        if stream.lock_state.is_locked:
            evidence[talker, stream.frame_slice] += _EDIT_EVIDENCE
        elif stream.is_active:
            evidence[talker, stream.frame_slice] += weights[talker, stream.slot, stream.frame_slice]
    return evidence


def compute_speech_activity(separation: Separation, index: int) -> SpeechActivity:
    """Estimate the talkers' power from the slots and their gains, without rendering any audio."""
    section, recording = separation.sections[index], separation.recording
    talker_indices = separation.groupings[index].talker_indices
    first_gains = compute_gains(separation, index)[:2]
    gains = np.stack([first_gains, 1 - first_gains])
    evidence = _compute_stream_evidence(section, talker_indices, gains)
    routed_power = (np.square(gains) * section.slots.power).sum(axis=1)
    routed_power *= compute_distances(evidence > 0) <= _MAX_UNVOICED_FRAMES
    # What the user assigned is a share of the mixture, even where the slots hold nothing.
    states = section.copy_range_states()
    is_routed = states == LockState.UNLOCKED
    fractions = _compute_override_fractions(section, talker_indices)
    remainder = 1 - fractions.sum(axis=0)
    fractions += remainder * to_binary_masks(states)
    mixture_power = slice_with_padding(recording.hop_power, section.start, section.stop)
    assigned_power = fractions * mixture_power / recording.level**2
    is_assigned = assigned_power > _MIN_POWER
    evidence[is_assigned] = _EDIT_EVIDENCE
    power = assigned_power + routed_power * remainder * is_routed
    is_audible = power > np.maximum(_MIN_POWER, _MIN_POWER_FRACTION * power.sum(axis=0))
    is_excluded = ~is_routed & (fractions == 0)
    return SpeechActivity(is_audible | is_assigned, evidence, is_excluded)
