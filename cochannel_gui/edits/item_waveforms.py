"""Renders selected streams and segments in isolation."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.auditory.resynthesis import CONTEXT_FRAMES, resynthesize
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.unit_maps import to_binary_masks
from cochannel_gui.edits.items import Item
from cochannel_gui.pipeline.masks import concatenate_masks
from cochannel_gui.pipeline.refined_waveforms import render_streams
from cochannel_gui.pipeline.waveforms import MaskSource, apply_masks, resample_waveforms
from cochannel_gui.settings import Stage
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.utils.arrays import Bools, Floats


def _find_excluded_units(separation: Separation, items: Sequence[Item], index: int) -> Bools:
    """Return (frames, channels): the units of section `index` painted for an absent talker.

    That is one who has none of `items` in that frame, while the other talker has one.
    """
    section = separation.sections[index]
    is_present = np.zeros((2, section.frame_count, 1), bool)
    for item in items if section.painted_talkers is not None else ():
        if item.section_index == index and (talker := item.get_talker(separation)) != UNASSIGNED:
            is_present[talker, item.get_local_frames(section)] = True
    is_painted = to_binary_masks(section.copy_painted_talkers())
    return np.asarray((is_painted & ~is_present & is_present[::-1]).any(axis=0))


def _create_mask_source(separation: Separation, items: Sequence[Item]) -> MaskSource:
    """Create the source of one binary mask that selects the units of all `items`."""

    def build_section_mask(section_index: int) -> Floats:
        mask = np.zeros((1, *separation.sections[section_index].levels.shape), np.float32)
        for item in items:
            if item.section_index == section_index:
                mask[0, item.get_unit_mask(separation)] = 1
        return mask * ~_find_excluded_units(separation, items, section_index)

    return partial(concatenate_masks, separation, build_section_mask, 1)


def _render_slots(separation: Separation, items: Sequence[Item], start: int, stop: int) -> Floats:
    """Render the streams `items` (1, samples) at 16 kHz, over the frames `start` to `stop`."""

    def build_section_mask(index: int) -> Floats:
        return _find_excluded_units(separation, items, index)[None].astype(np.float32)

    start, stop = start - CONTEXT_FRAMES, stop + CONTEXT_FRAMES
    index_pairs = [(item.section_index, item.index) for item in items]
    waveforms = render_streams(separation, index_pairs, start, stop)
    mask = concatenate_masks(separation, build_section_mask, 1, start, stop + 1)
    if mask.any():
        waveforms -= resynthesize(waveforms[0], mask)
    return waveforms[:, CONTEXT_FRAMES * HOP_LENGTH : -CONTEXT_FRAMES * HOP_LENGTH]


def render_items(
    separation: Separation, items: Sequence[Item], stage: Stage, start: int, stop: int
) -> Floats:
    """Render the samples [`start`, `stop`) of the sum of `items`, at the recording's rate.

    At the refined stage a stream is rendered from its slot. Every other item is resynthesized
    from its units. Units painted for the other talker are left out. `items` must not be empty.
    """
    recording = separation.recording
    slot_items = [item for item in items if stage == Stage.REFINED and not item.is_segment]
    waveforms = []
    if masked_items := list({*items} - {*slot_items}):
        get_masks = _create_mask_source(separation, masked_items)
        waveforms.append(apply_masks(recording, get_masks, start, stop))
    if slot_items:
        get_waveforms = partial(_render_slots, separation, slot_items)
        get_masks = _create_mask_source(separation, slot_items)
        waveforms.append(resample_waveforms(recording, get_waveforms, get_masks, start, stop))
    return np.asarray(np.sum(waveforms, axis=0)[0])
