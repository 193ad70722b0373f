from dataclasses import replace

import numpy as np
import pytest

from cochannel_gui.edits.grouping_edits import move_items
from cochannel_gui.edits.items import Item
from cochannel_gui.io.project.reader import load_project
from cochannel_gui.io.project.writer import save_project
from cochannel_gui.pipeline.linking import build_separation
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections, search_section
from cochannel_gui.settings import PRESET_SETTINGS, Preset

SETTINGS = replace(PRESET_SETTINGS[Preset.PUBLISHED], population=100)


def randomize_embeddings(section):
    rng = np.random.default_rng(section.start)
    streams = tuple(
        replace(stream, embeddings=rng.normal(size=stream.embeddings.shape).astype(np.float16) / 7)
        for stream in section.streams
    )
    return replace(section, streams=streams)


def group_sections(separation, sections):
    return search_pending_sections(build_separation(separation.recording, sections, SETTINGS))


def list_results(separation):
    return [(g.talker_indices.tolist(), g.mean_fitness) for g in separation.groupings]


@pytest.fixture(scope="module")
def published(conversation):
    return group_sections(conversation.separation, conversation.separation.sections)


@pytest.mark.parametrize("section_count", [1, None])
def test_published_grouping_is_independent_of_learned_features(published, section_count):
    sections = published.sections[:section_count]
    original = group_sections(published, sections)
    randomized = group_sections(published, map(randomize_embeddings, sections))
    assert list_results(randomized) == list_results(original)
    edited = [search_pending_sections(move_items(s, [Item(0, 1)])) for s in (original, randomized)]
    assert list_results(edited[1]) == list_results(edited[0])


def test_gfcc_anchors_keep_each_talker_in_one_output(conversation, published):
    published = search_pending_sections(
        replace(published, settings=replace(SETTINGS, local_search=True))
    )
    energy = np.hstack([section.stream_energy for section in published.sections])
    expected = np.hstack(
        list(map(conversation.ground_truth.find_stream_talkers, published.sections))
    )
    actual = np.hstack([grouping.talker_indices for grouping in published.groupings])
    agreement = np.average(actual == expected, weights=energy)
    assert max(agreement, 1 - agreement) > 0.97


def test_switch_to_published_preset_equals_a_fresh_run(conversation, published):
    switched = search_pending_sections(replace(conversation.separation, settings=SETTINGS))
    assert list_results(switched) == list_results(published)


def test_published_search_repeats_after_an_edit_and_a_round_trip(tmp_path, published):
    edited = search_pending_sections(move_items(published, [Item(0, 1)]))
    save_project(edited, tmp_path / "a")
    loaded = load_project(tmp_path / "a")
    assert search_section(loaded, 0).mean_fitness == pytest.approx(edited.groupings[0].mean_fitness)
    assert Item(0, 1).get_talker(loaded) != Item(0, 1).get_talker(published)
