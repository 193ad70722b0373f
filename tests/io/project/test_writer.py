from dataclasses import replace

import numpy as np
import pytest

from cochannel_gui.edits import grouping_edits
from cochannel_gui.edits.items import Item
from cochannel_gui.io.project.reader import load_project
from cochannel_gui.io.project.writer import save_project
from cochannel_gui.io.stream_table import format_stream_table, list_streams
from cochannel_gui.pipeline.linking import add_analyzed_section, relink_sections
from cochannel_gui.pipeline.section_queue import SectionQueue
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.settings import DEFAULT_SHORTEST_PAUSE_SECONDS
from tests.io.project.helpers import (
    TIERS,
    VERSION_3_PATH,
    VERSION_4_PATH,
    VERSION_5_PATH,
    VERSION_6_PATH,
    read_project_json,
    remove_models,
    render_stages,
)
from tests.pipeline.partial_separation import build_partial_separation


@pytest.fixture
def edited_separation(separation, ground_truth):
    moved = grouping_edits.move_items(separation, [Item(0, 2), Item(0, 1, is_segment=True)])
    moved = search_pending_sections(grouping_edits.toggle_discard(moved, [Item(0, 4)]))
    return replace(moved, talker_names=("Zoë", "李"), tiers=TIERS, sources=ground_truth.sources)


def test_project_round_trip_renders_same_audio_without_models(
    tmp_path, monkeypatch, edited_separation
):
    save_project(edited_separation, tmp_path / "a.cochannel")
    expected = render_stages(edited_separation)
    remove_models(monkeypatch, tmp_path)
    loaded = load_project(tmp_path / "a.cochannel")
    assert np.array_equal(render_stages(loaded), expected)
    assert format_stream_table(loaded) == format_stream_table(edited_separation)
    assert (loaded.tiers, loaded.pending_section_indices) == (TIERS, [])
    assert np.array_equal(loaded.sources, edited_separation.sources)


def test_save_project_writes_the_keys_and_values_of_version_6(tmp_path):
    save_project(load_project(VERSION_6_PATH), tmp_path / "a")
    assert read_project_json(tmp_path / "a") == read_project_json(VERSION_6_PATH)


def test_migration_from_version_5_only_raises_the_version(tmp_path):
    save_project(load_project(VERSION_5_PATH), tmp_path / "a")
    assert read_project_json(tmp_path / "a") == read_project_json(VERSION_5_PATH) | {"version": 6}


@pytest.mark.parametrize("path", [VERSION_3_PATH, VERSION_4_PATH])
def test_migration_from_version_3_or_4_only_adds_default_values(tmp_path, path):
    save_project(load_project(path), tmp_path / "a")
    defaults = {"shortest_pause": DEFAULT_SHORTEST_PAUSE_SECONDS, "discriminants": None}
    expected = defaults | read_project_json(path) | {"version": 6, "gfcc_clusters": None}
    expected["settings"] |= {"local_search": True, "early_stop": True, "unvoiced_rule": "extended"}
    expected["tiers"] = [{"talker": None} | tier for tier in expected["tiers"]]
    assert read_project_json(tmp_path / "a") == expected


def test_project_round_trip_preserves_lone_surrogates(tmp_path):
    project = load_project(VERSION_3_PATH)
    recording = replace(project.recording, name="caf\udce9.wav")
    save_project(replace(project, recording=recording), tmp_path / "a")
    assert load_project(tmp_path / "a").recording.name == "caf\udce9.wav"


def test_save_project_with_base_writes_only_differences(tmp_path, conversation):
    base = conversation.separation
    moved = search_pending_sections(grouping_edits.move_items(base, [Item(1, 0)]))
    save_project(base, tmp_path / "base")
    save_project(moved, tmp_path / "edits", base)
    assert (tmp_path / "edits").stat().st_size < (tmp_path / "base").stat().st_size / 3
    restored = load_project(tmp_path / "edits", load_project(tmp_path / "base"))
    assert format_stream_table(restored) == format_stream_table(moved)


@pytest.mark.parametrize("indices", [[], [0, 1], [2], [0, 3]])
def test_partial_project_resumes_to_same_result(tmp_path, conversation, indices):
    complete = conversation.separation
    save_project(build_partial_separation(complete, indices), tmp_path / "a")
    resumed = load_project(tmp_path / "a")
    assert [i for i, s in enumerate(resumed.sections) if not s.is_placeholder] == indices
    queue = SectionQueue(resumed)
    for section in queue.analyze_sections():
        resumed = add_analyzed_section(resumed, section, queue.initial_sections)
    assert list_streams(search_pending_sections(relink_sections(resumed))) == list_streams(complete)
