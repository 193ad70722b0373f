"""Aligns another system's two outputs with a separation of the same recording."""

from collections.abc import Callable
from dataclasses import fields, replace

import numpy as np

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.core.external_separation import ExternalSeparation
from cochannel_gui.core.recording import Recording
from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Grouping, Separation
from cochannel_gui.errors import CochannelError
from cochannel_gui.pipeline.output_fit import MIN_EXPLAINED_FRACTION, fit_gains
from cochannel_gui.tandem.separator import MARGIN_FRAMES
from cochannel_gui.tandem.slots import MAX_MASK_VALUE, Slots, build_slots, dequantize_mask
from cochannel_gui.utils.arrays import Floats, Ints, slice_with_padding, sum_by_id

# Unrelated speech explains less of a recording's energy than this divided by its duration.
_CHANCE_FRACTION_SECONDS = 0.02
_MAX_CHANCE_FRACTION = 0.01
_MIN_AUDIBLE_ENERGY_RATIO = 0.1  # to the other output
_UNIT_GAIN_TOLERANCE = 0.12  # about 1 dB


def fit_output_gains(recording: Recording, waveforms: Floats) -> Floats:
    """Return the signed gains (2,) at which `waveforms` (2, samples) sum closest to `recording`.

    Both are exactly 1 if they are near it. Raises `CochannelError` for unrelated `waveforms`.
    """
    fit = fit_gains(waveforms, recording.samples)
    advice = "Choose outputs that were separated from it, without a shift in time."
    if (fraction := fit.explained_fraction) < MIN_EXPLAINED_FRACTION:
        raise CochannelError(
            f"The outputs hold only {fraction:z.0%} of the energy of {recording.name}. {advice}"
        )
    chance = min(_CHANCE_FRACTION_SECONDS / recording.duration_seconds, _MAX_CHANCE_FRACTION)
    is_unrelated = fit.separate_fractions < chance
    is_audible = fit.energies > _MIN_AUDIBLE_ENERGY_RATIO * fit.energies[::-1]
    if (is_unrelated & is_audible).any():
        raise CochannelError(
            f"Output {is_unrelated.argmax() + 1} is not part of {recording.name}. {advice}"
        )
    gains = np.where(is_unrelated, fit.gains[::-1], fit.gains)  # a nearly silent output has no fit
    return np.ones(2) if (abs(gains - 1) < _UNIT_GAIN_TOLERANCE).all() else gains


def _build_output_slots(recording: Recording, outputs: list[Floats], section: Section) -> Slots:
    """`outputs` are at 16 kHz."""
    start = (section.start - MARGIN_FRAMES) * HOP_LENGTH
    stop = (section.stop + MARGIN_FRAMES) * HOP_LENGTH
    excerpts = np.stack([slice_with_padding(output, start, stop) for output in outputs])
    return build_slots(excerpts / np.float32(recording.level))


def _compute_stream_balances(section: Section, slots: Slots) -> Floats:
    """Return (streams,): each stream's energy in the second slot, minus that in the first."""
    balances = section.energy * (1 - 2 * dequantize_mask(slots.mask))
    return sum_by_id(section.stream_units, balances, len(section.streams))


def _build_section(section: Section, slots: Slots, talker_indices: Ints) -> Section:
    """Return `section` without locks or segments, with `slots` as the talkers."""
    streams = zip(section.without_locks().streams, talker_indices.tolist(), strict=True)
    section = Section(
        section.start,
        section.levels,
        slots,
        tuple(replace(stream, slot=talker) for stream, talker in streams),
        section.stream_units,
        np.broadcast_to(np.int16(0), section.levels.shape),
    )
    key = section.compute_grouping_key(talker_indices)
    return replace(section, slots=replace(slots, precomputed_mask=slots.mask, grouping_key=key))


def build_external_separation(
    separation: Separation,
    waveforms: Floats,
    system_name: str,
    report_progress: Callable[[float], None] = lambda _: None,
) -> ExternalSeparation:
    """Build the separation whose talkers are `waveforms`, in the talker order of `separation`.

    `waveforms` is float32 (2, samples) at the recording's rate, length and level. It becomes
    read-only. `separation` must be complete.
    """
    recording = separation.recording
    outputs = [Recording(w, recording.sample_rate).analysis_samples for w in waveforms]
    all_slots, all_balances, agreement = [], [], 0.0
    for section, grouping in zip(separation.sections, separation.groupings, strict=True):
        report_progress(section.start / recording.frame_count)
        all_slots.append(_build_output_slots(recording, outputs, section))
        all_balances.append(_compute_stream_balances(section, all_slots[-1]))
        agreement += float(all_balances[-1] @ (grouping.talker_indices - 0.5))
    is_swapped = agreement < 0
    sections, groupings = [], []
    for index, (slots, balances) in enumerate(zip(all_slots, all_balances, strict=True)):
        if is_swapped:
            slots = Slots(slots.waveforms[::-1], MAX_MASK_VALUE - slots.mask)
        # A stream without units keeps its talker, so that it is not marked as changed.
        old_talkers = separation.groupings[index].talker_indices
        talkers = np.where(balances, (balances > 0) ^ is_swapped, old_talkers).astype(np.int8)
        sections.append(_build_section(separation.sections[index], slots, talkers))
        groupings.append(Grouping(talkers, settings=separation.settings))
    values = {field.name: getattr(separation, field.name) for field in fields(Separation)}
    values |= {"sections": tuple(sections), "groupings": tuple(groupings)}
    values |= {"has_ideal_streams": False, "are_clusters_outdated": False}
    return ExternalSeparation(
        **values, system_name=system_name, waveforms=waveforms[:: -1 if is_swapped else 1]
    )
