from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from cochannel_gui.core.mixdown import array_to_recording
from cochannel_gui.edits.grouping_edits import move_items
from cochannel_gui.edits.items import Item
from cochannel_gui.evaluation.experiment import build_proposed_settings
from cochannel_gui.pipeline.masks import compute_section_masks
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.settings import Settings, Stage, UnvoicedRule


@pytest.fixture(scope="module")
def published_separation(example_sources):
    recording = array_to_recording(sum(example_sources["fricatives"]), 16000)
    return separate_recording(recording, build_proposed_settings(Settings())["ESS"])


def find_voiced_frames(separation):
    return separation.sections[0].build_pitch_tracks(separation.groupings[0].talker_indices) > 0


def compute_unvoiced_masks(separation):
    voiced_masks = compute_section_masks(separation, 0, Stage.VOICED)
    return compute_section_masks(separation, 0, Stage.UNVOICED) > voiced_masks


def apply_published_procedure(section, is_voiced):
    """Follow the authors' five steps literally, one connected region at a time."""
    masks = np.zeros((2, *section.levels.shape), bool)
    is_voiced_alone = (is_voiced & ~is_voiced[::-1])[:, :, None]
    for number in range(1, section.segment_count + 1):
        units = (section.segment_units == number) & is_voiced_alone.any(axis=0)
        regions, region_count = ndimage.label(units)
        for region in (regions == index + 1 for index in range(region_count)):
            energy_a, energy_b = (section.energy * region * is_voiced_alone).sum(axis=(1, 2))
            talker = 0 if energy_b > energy_a else 1
            masks[talker] |= region & ~is_voiced[talker, :, None]
    return masks


def test_published_unvoiced_rule_equals_the_literal_procedure(published_separation):
    section, is_voiced = published_separation.sections[0], find_voiced_frames(published_separation)
    masks = compute_unvoiced_masks(published_separation)
    assert masks.any(axis=(1, 2)).all()
    np.testing.assert_array_equal(masks, apply_published_procedure(section, is_voiced))


def test_only_the_extended_rule_assigns_frames_without_pitch(published_separation):
    has_no_pitch = ~find_voiced_frames(published_separation).any(axis=0)
    for rule in UnvoicedRule:
        settings = replace(published_separation.settings, unvoiced_rule=rule)
        masks = compute_unvoiced_masks(replace(published_separation, settings=settings))
        assert masks[:, has_no_pitch].any() == (rule == UnvoicedRule.EXTENDED)


def test_published_unvoiced_rule_assigns_all_of_a_locked_segment(published_separation):
    section = published_separation.sections[0]
    item = Item(0, int(section.segment_energy.argmax()), is_segment=True)
    moved = move_items(published_separation, [item])
    assert compute_unvoiced_masks(moved)[item.get_talker(moved)][item.find_units(section)].all()
