import csv
import json
import pickle
from dataclasses import asdict, fields, replace

import numpy as np
import pytest
from joblib import Parallel, delayed

from cochannel_gui import CochannelError, Result, load_project, separate
from cochannel_gui.core.mixdown import array_to_recording
from cochannel_gui.edits.item_statistics import (
    build_segment_rows,
    compute_item_evidence,
    row_to_item,
)
from cochannel_gui.io.mask_arrays import export_masks
from cochannel_gui.io.pitch.writer import build_talker_pitch
from cochannel_gui.io.project import reader
from cochannel_gui.io.stream_table import format_stream_table, list_streams
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.pipeline.turns import find_turns
from cochannel_gui.settings import FeatureKind, Settings, Stage
from tests.separation_helpers import render_all_samples

FIELD_NAMES = ["talkers", "rate", "talker_count", "streams", "best_fitness", "settings", "notes"]


def get_grouping(result):
    return np.array([stream["talker"] for stream in result.streams])


def test_fields_survive_asdict_replace_and_json(result):
    assert [field.name for field in fields(result)] == list(asdict(result)) == FIELD_NAMES
    assert json.loads(json.dumps(result.streams)) == result.streams
    assert replace(result, notes=("checked",)).get_turns() == result.get_turns()
    assert np.array_equal(asdict(result.regroup())["talkers"], result.talkers)
    with pytest.raises(CochannelError, match="has no analysis"):
        Result(**asdict(result)).get_streams()


def test_result_returns_from_a_worker_process(mixture_path):
    (result,) = Parallel(2)([delayed(separate)(mixture_path)])
    expected = separate(mixture_path)
    assert np.array_equal(result.get_masks("unvoiced"), expected.get_masks("unvoiced"))
    regrouped = result.regroup(features=[stream["pitch"] for stream in result.streams])
    copy = pickle.loads(pickle.dumps(regrouped))
    assert np.array_equal(copy.talkers, regrouped.talkers)
    assert copy.compute_fitness() == regrouped.compute_fitness()


@pytest.mark.parametrize("stage", Stage)
def test_masks_and_axes_equal_the_export(conversation, conversation_result, tmp_path, stage):
    export_masks(conversation.separation, stage, tmp_path / "masks.npz")
    _, times, frequencies = conversation_result.get_cochleagram()
    with np.load(tmp_path / "masks.npz") as arrays:
        expected = np.stack([arrays["talker1"], arrays["talker2"]])
        assert np.array_equal(times, arrays["times"])
        assert np.array_equal(frequencies, arrays["frequencies"])
    np.testing.assert_array_equal(conversation_result.get_masks(stage), expected, strict=True)
    assert np.array_equal(conversation_result.get_masks(stage, 3, 7.5), expected[:, :, 300:750])


def test_cochleagram_and_pitch_tracks_equal_the_full_analysis(conversation, conversation_result):
    separation = conversation.separation
    energy = np.vstack([section.energy for section in separation.sections]).T
    assert np.array_equal(conversation_result.get_cochleagram().energy, energy)
    excerpt = conversation_result.get_cochleagram(3, 1e6)
    assert np.array_equal(excerpt.energy, energy[:, 300:]) and excerpt.times[0] == 3
    tracks = np.stack([build_talker_pitch(separation, talker) for talker in (0, 1)])
    assert np.array_equal(conversation_result.get_pitch_tracks(3, 7), tracks[:, 300:700])


def test_streams_equal_the_table_and_compose_the_voiced_masks(conversation, conversation_result):
    rows = list(csv.DictReader(format_stream_table(conversation.separation).splitlines()))
    streams = conversation_result.get_streams()
    assert conversation_result.streams == list_streams(conversation.separation)
    energy, times, _ = conversation_result.get_cochleagram()
    masks = np.zeros((2, *energy.shape))
    for stream, row in zip(streams, rows, strict=True):
        assert (stream.name, stream.talker) == (row["stream"], int(row["talker"]))
        decibels = 10 * np.log10(energy[:, stream.frames][stream.get_units()].sum() + 1e-7)
        expected = [float(row[key]) for key in ("start", "end", "pitch_hz", "energy_db")]
        actual = [stream.start, stream.end, stream.pitch.mean(), decibels]
        assert actual == pytest.approx(expected, abs=1e-3)
        assert np.array_equal(stream.times, times[stream.frames])
        masks[stream.talker - 1, :, stream.frames] += stream.get_units()
    assert np.array_equal(masks, conversation_result.get_masks("voiced"))
    expected_names = [stream.name for stream in streams if stream.start < 7 and stream.end > 3]
    assert [stream.name for stream in conversation_result.get_streams(3, 7)] == expected_names


def test_segments_equal_those_of_the_inspector(conversation, conversation_result):
    separation = conversation.separation
    rows = np.hstack([build_segment_rows(separation, i) for i in range(len(separation.sections))])
    segments, energy = conversation_result.get_segments(), conversation_result.get_cochleagram()[0]
    assert {segment.talker is None for segment in segments} == {False, True}
    for segment, item in zip(segments, map(row_to_item, rows), strict=True):
        assert segment.name == item.get_name(separation)
        assert (segment.talker or 0) - 1 == item.get_talker(separation)
        assert [segment.ea, segment.eb] == compute_item_evidence(separation, item).tolist()
        units = segment.get_units()
        assert energy[:, segment.frames][units].sum(dtype=float) == pytest.approx(segment.energy)
    assert "source" not in " ".join(asdict(segments[0]))


def test_segments_after_a_round_equal_the_full_analysis(example_sources):
    mixture = sum(example_sources["same-sex"])
    expected = separate_recording(array_to_recording(mixture, 16000), Settings(), round_count=1)
    result = separate(mixture, 16000, rounds=1).regroup(stage="unvoiced")
    assert np.array_equal(result.talkers, render_all_samples(expected, Stage.UNVOICED))
    assert result.settings["rounds"] == 1


def test_turns_equal_those_of_the_exports(conversation, conversation_result):
    for pause in (None, 0):
        separation = conversation.separation
        if pause is not None:
            separation = replace(separation, shortest_pause_seconds=pause)
        expected = [(*turn[:2], turn.talker_index + 1) for turn in find_turns(separation).sequence]
        assert conversation_result.get_turns(pause) == expected
    assert len(conversation_result.get_turns(0)) > len(conversation_result.get_turns())


def test_fitness_gives_the_margins_of_the_table(conversation, conversation_result):
    rows = csv.DictReader(format_stream_table(conversation.separation).splitlines())
    grouping = get_grouping(conversation_result)
    flips = np.where(np.eye(len(grouping)), 3 - grouping, grouping)
    fitness = conversation_result.compute_objective_terms().fitness
    losses = fitness - conversation_result.compute_objective_terms(flips).fitness
    margins = [float(row["margin"]) for row in rows]
    assert np.nansum(losses, axis=1) == pytest.approx(margins, abs=1e-5)
    assert len(fitness) == len(conversation_result.section_times)
    mean_fitness = conversation_result.compute_fitness()
    assert mean_fitness == pytest.approx(conversation_result.best_fitness[-1])
    # A matrix product rounds differently for another batch size.
    batch_fitness = conversation_result.compute_fitness([grouping, flips[0]])
    assert batch_fitness[0] == pytest.approx(mean_fitness, rel=1e-12)


@pytest.mark.parametrize(
    "keywords", [{"lam": 1.0, "seed": 3}, {"features": "gfcc"}, {"talkers": "one"}]
)
def test_regroup_equals_a_change_of_settings(conversation, conversation_result, keywords):
    settings = Settings(**keywords)
    expected = search_pending_sections(replace(conversation.separation, settings=settings))
    regrouped = conversation_result.regroup(**keywords)
    assert regrouped.streams == list_streams(expected)
    assert regrouped.best_fitness == expected.best_fitness
    assert regrouped.settings == conversation_result.settings | keywords
    np.testing.assert_allclose(regrouped.talkers, render_all_samples(expected), atol=1e-6)


def test_regroup_with_a_preset_equals_separate(example_sources, result):
    expected = separate(sum(example_sources["easy"]), 16000, preset="published", generations=5)
    regrouped = result.regroup(preset="published", generations=5)
    assert (regrouped.settings, regrouped.streams) == (expected.settings, expected.streams)
    assert np.array_equal(regrouped.talkers, expected.talkers)
    gfcc = regrouped.get_streams()[0].get_features()
    assert np.array_equal(gfcc, result.get_streams()[0].get_features(FeatureKind.GFCC))


def test_modifying_returned_values_does_not_change_the_result(result):
    regrouped = result.regroup()

    def list_arrays():
        stream, segment = regrouped.get_streams()[0], regrouped.get_segments()[0]
        return [
            *regrouped.get_cochleagram(),
            *regrouped.compute_objective_terms(),
            *map(regrouped.get_masks, Stage),
            *map(stream.get_features, FeatureKind),
            *(stream.pitch, stream.times, stream.get_units(), segment.get_units()),
            *(regrouped.get_pitch_tracks(), regrouped.section_times, regrouped.regroup().talkers),
        ]

    expected_arrays = [array.copy() for array in list_arrays()]
    for array in (*list_arrays(), regrouped.talkers):
        array[...] = 7
    regrouped.streams.clear()
    regrouped.settings["lam"] = 1.0
    assert all(map(np.array_equal, list_arrays(), expected_arrays, strict=True))


def test_save_project_stores_the_full_analysis(conversation, conversation_result, tmp_path):
    conversation_result.save_project(tmp_path / "work.cochannel")
    saved = reader.load_project(tmp_path / "work.cochannel")
    for actual, expected in zip(saved.sections, conversation.separation.sections, strict=True):
        for name in ("levels", "stream_units", "segment_units"):
            assert np.array_equal(getattr(actual, name), getattr(expected, name))
    assert not saved.pending_section_indices
    reloaded = load_project(tmp_path / "work.cochannel")
    assert reloaded.settings == conversation_result.settings
    assert np.array_equal(reloaded.talkers, conversation_result.talkers)


def test_save_project_replaces_a_file_only_with_overwrite(result, tmp_path):
    path = tmp_path / "work.cochannel"
    path.write_text("earlier work")
    with pytest.raises(CochannelError, match="exists; pass overwrite=True"):
        result.save_project(path)
    assert path.read_text() == "earlier work"
    result.save_project(str(path), overwrite=True)
    assert load_project(path).streams == result.streams
    with pytest.raises(CochannelError, match="Cannot write"):
        result.save_project(tmp_path / "missing" / "work.cochannel")


def test_every_method_accepts_silence(tmp_path):
    result = separate(np.zeros(1600), 16000).regroup(features=[])
    assert result.get_streams() == result.get_segments() == result.get_turns() == []
    assert np.isnan(result.compute_fitness([])) and not result.get_pitch_tracks().any()
    assert result.get_masks().shape == (2, *result.get_cochleagram().energy.shape)
    result.plot().savefig(tmp_path / "silence.png")
    result.save_project(tmp_path / "silence.cochannel")
    assert load_project(tmp_path / "silence.cochannel").talker_count == 0


@pytest.mark.parametrize(
    ("method_name", "keywords", "expected_message"),
    [
        ("get_cochleagram", {"start": -1}, "start must be a number from 0.0 to .* got -1"),
        ("get_streams", {"start": 100}, "start .* got 100"),
        ("get_segments", {"start": 1, "end": 1}, "end must be greater than start, 1.0, got 1.0"),
        ("get_pitch_tracks", {"end": np.nan}, "end .* got nan"),
        ("get_masks", {"stage": "soft"}, "stage .* got 'soft'"),
        ("get_turns", {"shortest_pause": "1"}, "shortest_pause .* got '1'"),
        ("compute_fitness", {"grouping": [1, 2]}, r"grouping .* got shape \(2,\)"),
        ("compute_fitness", {"grouping": 1}, r"grouping .* got shape \(\)"),
        ("compute_fitness", {"grouping": "12"}, "grouping .* got '12'"),
        ("regroup", {"rounds": 1}, "Unknown keyword 'rounds'"),
        ("regroup", {"lam": 2}, "lambda .* got 2"),
        ("regroup", {"preset": "paper"}, "preset .* got 'paper'"),
        ("regroup", {"features": "mfcc"}, "features .* got 'mfcc'"),
        ("regroup", {"features": 3}, "features .* got 3"),
        ("regroup", {"features": {0: 1}}, "features .* got {0: 1}"),
        ("regroup", {"features": np.zeros((2, 5))}, "features .* streams, got 2"),
        ("regroup", {"shrinkage": 0}, "shrinkage must be None unless .* got 0"),
        ("regroup", {"features": [], "shrinkage": 2}, "shrinkage .* got 2"),
        ("plot", {"figure": 1}, "figure .* got 1"),
        ("save_project", {"path": None}, "path .* got None"),
        ("save_project", {"path": "a.wav"}, "path must end in .cochannel, got 'a.wav'"),
        ("save_project", {"path": "a.cochannel", "overwrite": "no"}, "overwrite .* got 'no'"),
    ],
)
def test_methods_reject_invalid_arguments(result, method_name, keywords, expected_message):
    with pytest.raises(CochannelError, match=expected_message):
        getattr(result, method_name)(**keywords)


def test_fitness_rejects_talker_indices(result):
    with pytest.raises(CochannelError, match="grouping must hold talkers 1 or 2, got 0"):
        result.compute_fitness(get_grouping(result) - 1)


@pytest.mark.parametrize(
    ("entry", "expected_message"),
    [
        ([np.nan, 0], "must be finite .* got nan"),
        ([0, -np.inf], "must be finite .* got -inf"),
        ([0, 1, 2], r"must have 2 dimensions like features\[0\], got 3"),
        (np.zeros((999, 2)), r"must have shape .* got shape \(999, 2\)"),
        (np.zeros((1, 1, 2)), r"must have shape .* got shape \(1, 1, 2\)"),
        ([], r"must have shape .* got shape \(0,\)"),
        (None, "must be an array of real numbers, got None"),
        ([[1], [2, 3]], "must be an array of real numbers"),
    ],
)
def test_regroup_names_the_stream_with_invalid_features(result, entry, expected_message):
    features = [[0.0, 1.0]] * len(result.streams)
    features[1] = entry
    with pytest.raises(CochannelError, match=rf"features\[1\] {expected_message}"):
        result.regroup(features=features)


def test_repr_is_short_and_renders_no_audio(conversation_result):
    regrouped = conversation_result.regroup(stage="voiced")
    assert len(repr(regrouped)) < 500
    assert "talkers" not in vars(regrouped)
