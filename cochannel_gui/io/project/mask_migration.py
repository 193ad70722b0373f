"""Converts the refined masks of project versions 1 and 2 to slots that render the same audio."""

import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from hashlib import blake2b

import numpy as np

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT, HOP_LENGTH
from cochannel_gui.auditory.resynthesis import resynthesize
from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Separation
from cochannel_gui.io.project.array_archive import read_array
from cochannel_gui.pipeline.front_end import estimate_slots
from cochannel_gui.pipeline.masks import compute_voiced_unit_talkers, concatenate_masks
from cochannel_gui.tandem.separator import MARGIN_FRAMES
from cochannel_gui.tandem.slots import (
    MAX_MASK_VALUE,
    Slots,
    build_slots,
    dequantize_mask,
    quantize_mask,
    quantize_waveforms,
)
from cochannel_gui.tandem.streams import assign_slots
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.utils.arrays import Floats, slice_with_padding
from cochannel_gui.utils.cancellation import CancelCheck

_CONFIDENCE_SLOPE = 3.5


def _read_network_mask(
    separation: Separation, archive: zipfile.ZipFile, index: int, stored_keys: list[str]
) -> Floats:
    """Return the first talker's soft mask (frames, channels) in section `index`.

    The key of a stored mask is a hash of both pitch tracks, in sorted order.
    """
    section = separation.sections[index]
    talker_indices = separation.groupings[index].talker_indices
    first_track, second_track = (
        track.tobytes() for track in section.build_pitch_tracks(talker_indices)
    )
    key = blake2b(b"".join(sorted([first_track, second_track])), digest_size=16).hexdigest()
    if key in stored_keys:
        mask = read_array(
            archive, f"sections/{index}/mask-{key}", np.uint8, section.frame_count, CHANNEL_COUNT
        )
        mask = mask if first_track <= second_track else MAX_MASK_VALUE - mask
    else:  # a recovery file stored only the masks that had been played
        streams = assign_slots(section.streams, talker_indices, section.frame_count)
        mask = build_slots(estimate_slots(separation.recording, section, streams).waveforms).mask
    return dequantize_mask(mask)


def _apply_grouping(separation: Separation, index: int, soft_mask: Floats) -> Floats:
    """Apply confidence weighting, then locks and segment overrides, as versions 1 and 2 did."""
    section = separation.sections[index]
    talker_indices = separation.groupings[index].talker_indices
    if separation.uses_confidence_weighting:
        first_centroid, second_centroid = separation.talker_clusters.centroids
        projections = section.mean_embeddings @ (second_centroid - first_centroid)
        confidence = np.tanh(_CONFIDENCE_SLOPE * abs(projections))
        factors = np.array([1, *np.where(section.is_unlocked, confidence, 1)], np.float32)
        soft_mask = 0.5 + (soft_mask - 0.5) * factors.take(section.stream_units)
    locked_talkers = compute_voiced_unit_talkers(
        section, np.where(section.is_unlocked, UNASSIGNED, talker_indices)
    )
    dominant_mask = np.maximum(soft_mask, 1 - soft_mask)
    locked_mask = np.where(locked_talkers == 0, dominant_mask, 1 - dominant_mask)
    soft_mask = np.where(locked_talkers == UNASSIGNED, soft_mask, locked_mask)
    for segment_index, talker_index in section.segment_overrides.items():
        soft_mask[section.segment_units == segment_index + 1] = 1 - talker_index
    return soft_mask


def _convert_section(
    separation: Separation, index: int, compute_soft_mask: Callable[[int], Floats]
) -> Section:
    """Return section `index` with slots that are resynthesized from the soft masks."""
    recording, section = separation.recording, separation.sections[index]
    talker_indices = separation.groupings[index].talker_indices
    start, stop = section.start - MARGIN_FRAMES, section.stop + MARGIN_FRAMES
    soft_mask = concatenate_masks(separation, compute_soft_mask, 1, start, stop + 1)[0]
    soft_mask = 1 - soft_mask if section.is_swapped else soft_mask
    waveform = resynthesize(recording.analysis_samples, soft_mask, start)
    mixture = slice_with_padding(recording.analysis_samples, start * HOP_LENGTH, stop * HOP_LENGTH)
    slots = Slots(
        quantize_waveforms(np.stack([waveform, mixture - waveform]) / np.float32(recording.level)),
        quantize_mask(soft_mask[MARGIN_FRAMES:][: section.frame_count]),
        section.compute_grouping_key(talker_indices),
    )
    slot_indices = (talker_indices ^ section.is_swapped).tolist()
    streams = tuple(
        replace(stream, slot=slot)
        for stream, slot in zip(section.streams, slot_indices, strict=True)
    )
    return replace(section, slots=slots, streams=streams)


def convert_masks_to_slots(
    separation: Separation,
    archive: zipfile.ZipFile,
    mask_keys: dict[int, list[str]],
    check_cancelled: CancelCheck,
) -> Separation:
    """Build slots for the sections in `mask_keys`, which lists the masks stored for each."""

    @lru_cache(maxsize=3)  # a section and its two neighbors
    def compute_soft_mask(index: int) -> Floats:
        section = separation.sections[index]
        if index not in mask_keys:  # unchanged from a project that is already converted
            soft_mask = dequantize_mask(section.slots.mask)
            return (1 - soft_mask if section.is_swapped else soft_mask)[None]
        soft_mask = _read_network_mask(separation, archive, index, mask_keys[index])
        return _apply_grouping(separation, index, soft_mask)[None]

    sections = list(separation.sections)
    for index in mask_keys:
        check_cancelled()
        sections[index] = _convert_section(separation, index, compute_soft_mask)
    return replace(separation, sections=tuple(sections))
