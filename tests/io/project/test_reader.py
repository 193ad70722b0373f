import json
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cochannel_gui import CochannelError
from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.io.labels.textgrid import format_separation_textgrid
from cochannel_gui.io.project.reader import load_project
from cochannel_gui.io.project.writer import save_project
from cochannel_gui.io.stream_table import format_stream_table
from cochannel_gui.pipeline.linking import build_separation
from cochannel_gui.settings import PRESET_SETTINGS, Preset
from cochannel_gui.tandem.lock_state import LockState
from tests.io.project.helpers import (
    TIERS,
    VERSION_1_PATH,
    VERSION_2_PATH,
    VERSION_3_PATH,
    VERSION_4_PATH,
    VERSION_5_PATH,
    VERSION_6_PATH,
    read_project_json,
    remove_models,
    render_stages,
    rewrite_project_json,
)


def test_load_project_reads_version_1(tmp_path, monkeypatch):
    remove_models(monkeypatch, tmp_path)
    project = load_project(VERSION_1_PATH)
    assert project.talker_names == ("Zoë", "李")
    assert project.tiers == (Tier("labels 1", (Annotation(0.1, 0.3, "word"),)),)
    assert project.settings.lam == 0.7
    assert project.sections[0].streams[0].lock_state is LockState.SECOND_TALKER
    np.testing.assert_allclose(
        render_stages(project)[2].sum(axis=0), project.recording.samples, atol=1e-6
    )


def test_load_project_reads_version_2():
    project = load_project(VERSION_2_PATH)
    assert (project.tiers, project.recording.notes) == (TIERS, ("One note.", "Another note."))


def test_load_project_reads_version_4():
    project = load_project(VERSION_4_PATH)
    section = project.sections[0]
    assert (project.shortest_pause_seconds, project.tiers[0].talker_index) == (0.25, 1)
    assert section.range_states.tolist() == [-1] * 10 + [0] * 10 + [-1] * 10 + [2] * 10 + [-1] * 11
    assert (section.painted_talkers[22:27, 40:50] == 1).all()
    assert (section.painted_talkers != -1).sum() == 50
    assert project.talker_clusters.discriminants.tolist() == [[1 / 64] * 21] * 8


def test_load_project_reads_version_5():
    project = load_project(VERSION_5_PATH)
    assert project.settings == PRESET_SETTINGS[Preset.PUBLISHED]
    assert project.gfcc_clusters.centroids.tolist() == [[0.5] * 30, [0.25] * 30]
    assert project.gfcc_clusters.axis.tolist() == [-1] * 30


def test_load_project_reads_version_6():
    project = load_project(VERSION_6_PATH)
    ranges = [(s.start, s.stop, s.is_placeholder) for s in project.sections]
    assert ranges == [(0, 20, True), (20, 51, False)] and not project.is_complete
    assert project.sections[1].streams


@pytest.mark.parametrize(
    ("frame_count", "expected"),
    [(0, "unanalyzed_frames"), (19, "start of sections/1"), (10**15, "end of sections/0")],
)
def test_load_project_rejects_invalid_placeholder(tmp_path, frame_count, expected):
    def set_frame_count(data):
        return data.replace(b'"unanalyzed_frames": 20', b'"unanalyzed_frames": %d' % frame_count)

    with pytest.raises(CochannelError, match=expected):
        load_project(rewrite_project_json(tmp_path / "a", set_frame_count, VERSION_6_PATH))


def test_load_project_restarts_partial_analysis_of_other_model_version(tmp_path, conversation):
    complete = conversation.separation
    partial = build_separation(complete.recording, complete.sections[:2], complete.settings)
    clusters = replace(partial.talker_clusters, model_version=1)
    save_project(replace(partial, talker_clusters=clusters, tiers=TIERS), tmp_path / "a")
    loaded = load_project(tmp_path / "a")
    assert (loaded.analyzed_frame_count, loaded.tiers) == (0, TIERS)
    assert not np.any(render_stages(loaded))


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        ("labels", [0, 1, 2, 0], r"<= 1 - at `\$.sections\[0\].labels\[2\]`"),
        ("labels", [0], "labels in sections/0 must be 4, got 1"),
        ("best_fitness", [np.nan], r"sections\[0\].best_fitness"),
        ("start", 7, "start of sections/0 must be 0, got 7"),
    ],
)
def test_load_project_error_names_the_invalid_key(tmp_path, key, value, expected):
    entries = read_project_json(VERSION_3_PATH)
    entries["sections"][0][key] = value
    with pytest.raises(CochannelError, match=expected):
        load_project(
            rewrite_project_json(tmp_path / "a", lambda _: json.dumps(entries), VERSION_3_PATH)
        )


def test_load_project_does_not_report_a_programming_error_as_damage():
    with pytest.raises(AttributeError):
        load_project(VERSION_3_PATH, check_cancelled=lambda: None.missing)


@settings(max_examples=100)
@given(st.floats(0, 1), st.binary(min_size=1, max_size=3), st.booleans())
def test_load_project_rejects_corrupt_bytes_or_returns_same_audio(
    tmp_path_factory, offset_fraction, corrupt_bytes, is_truncated
):
    data = VERSION_1_PATH.read_bytes()
    path = tmp_path_factory.getbasetemp() / "damaged"
    offset = int(offset_fraction * len(data))
    tail = b"" if is_truncated else data[offset + len(corrupt_bytes) :]
    path.write_bytes(data[:offset] + corrupt_bytes + tail)
    with suppress(CochannelError):
        waveforms = render_stages(load_project(path))
        assert np.array_equal(waveforms, render_stages(load_project(VERSION_1_PATH)))


@settings(max_examples=100)
@given(st.data())
def test_load_project_rejects_mutated_json_or_returns_usable_project(tmp_path_factory, data):
    def mutate_json(text):
        node = root = json.loads(text)
        while True:
            key = data.draw(
                st.sampled_from(list(node) if isinstance(node, dict) else range(len(node)))
            )
            if (
                not node[key]
                or not isinstance(node[key], dict | list)
                or data.draw(st.integers(0, 4)) == 4
            ):
                break
            node = node[key]
        node[key] = data.draw(
            st.sampled_from([None, np.nan, -1, 3, 10**9, 0.5, "x", [], {}, [[1]]])
        )
        return json.dumps(root)

    with suppress(CochannelError):
        source_path = data.draw(
            st.sampled_from(
                [VERSION_1_PATH, VERSION_2_PATH, VERSION_3_PATH, VERSION_4_PATH, VERSION_5_PATH]
            )
        )
        path = rewrite_project_json(
            tmp_path_factory.getbasetemp() / "mutated", mutate_json, source_path
        )
        project = load_project(path)
        assert format_separation_textgrid(project)
        assert np.isfinite(render_stages(project)).all()
        assert format_stream_table(project)
