from dataclasses import replace

from cochannel_gui.edits import pitch_edits
from cochannel_gui.edits.items import Item
from cochannel_gui.pipeline.linking import build_separation
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.settings import FeatureKind


def test_search_pending_sections_leaves_earlier_snapshots_unchanged(conversation):
    ground_truth, separation = conversation
    gfcc_settings = replace(separation.settings, features=FeatureKind.GFCC)
    expected = search_pending_sections(
        build_separation(ground_truth.recording, separation.sections, gfcc_settings)
    )
    snapshot = build_separation(ground_truth.recording, separation.sections, separation.settings)
    edited = pitch_edits.shift_octave(snapshot, [Item(0, 0), Item(0, 1)], 2)
    search_pending_sections(replace(edited, settings=gfcc_settings))
    actual = search_pending_sections(replace(snapshot, settings=gfcc_settings))
    assert actual.best_fitness == expected.best_fitness
