import inspect
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
import soxr

import cochannel_gui
from cochannel_gui import CochannelError, load_project, separate
from cochannel_gui.api import entry_points
from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.edits.grouping_edits import move_items, set_lock_states
from cochannel_gui.edits.items import Item
from cochannel_gui.edits.range_edits import RangeAssignment, assign_ranges
from cochannel_gui.evaluation.metrics import compute_si_sdr_improvement, compute_snr
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.project.writer import save_project
from cochannel_gui.io.stream_table import list_streams
from cochannel_gui.pipeline.linking import build_separation
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.settings import SETTINGS, FeatureKind, Settings, Stage, TalkerMode, UnvoicedRule
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.utils import inference
from tests.media import encode_tracks
from tests.separation_helpers import find_loudest_stream, render_all_samples

STEREO_SILENCE = np.zeros((8000, 2))
PIPELINE_KEYWORDS = ("preset", "stage", "channel", "track", "rounds")


@pytest.mark.parametrize("rate", [8000, 11025, 16000, 44100, 47999])
def test_separate_outputs_sum_to_the_input_at_any_rate(example_sources, rate):
    sources = [soxr.resample(source, 16000, rate) for source in example_sources["easy"]]
    mixture = sum(sources) + np.random.default_rng(0).normal(0, 0.001, len(sources[0]))
    result = separate(mixture + 0.2, rate)
    np.testing.assert_allclose(result.talkers.sum(axis=0), mixture - mixture.mean(), atol=1e-5)
    assert compute_si_sdr_improvement(sources, mixture, result.talkers) > 7


@pytest.mark.parametrize("gain", [1e-6, 32768])
def test_separate_is_invariant_to_input_gain(example_sources, gain):
    mixture = sum(example_sources["easy"])
    expected = separate(mixture, 16000).talkers[0]
    actual = separate(mixture * gain, 16000).talkers[0] / gain
    assert compute_snr(expected, actual) > 30


@pytest.mark.parametrize("stage", Stage)
def test_separate_routes_a_single_talker_to_the_first_output(example_sources, stage):
    for source in example_sources["easy"]:
        result = separate(source, 16000, stage=stage)
        assert result.talker_count == 1
        assert not result.talkers[1].round(5).any()
        assert compute_snr(source, result.talkers[0]) > 8


def test_separate_finds_no_talker_in_silence():
    result = separate(np.zeros(16000 * 12), 16000)
    assert (result.talker_count, result.streams, result.talkers.any()) == (0, [], False)


def test_separate_notes_independent_channels(example_sources):
    result = separate(np.column_stack(example_sources["easy"]), 16000)
    assert "one talker each" in result.notes[0]


def test_separate_has_a_keyword_for_each_setting():
    keywords = [
        name
        for name, parameter in inspect.signature(separate).parameters.items()
        if parameter.kind == parameter.KEYWORD_ONLY and name not in PIPELINE_KEYWORDS
    ]
    assert keywords == list(SETTINGS)


def test_separate_keywords_override_the_published_preset():
    settings = separate(STEREO_SILENCE, 16000, preset="published", b=0, early_stop=True).settings
    assert settings == {
        **{"stage": "unvoiced", "rounds": 0, "features": "gfcc", "talkers": "two"},
        **{"lam": 0.5, "a": -0.3, "b": 0, "population": 500, "generations": 50},
        **{"crossover": 0.8, "mutation": 0.01, "seed": 0, "local_search": False},
        **{"early_stop": True, "unvoiced_rule": "published"},
    }
    result = separate(STEREO_SILENCE, 16000, preset="published", stage="refined")
    assert result.settings["stage"] == "refined"


def test_separate_reports_default_settings_as_builtin_types():
    settings = separate(STEREO_SILENCE, 16000).settings
    assert settings == {**asdict(Settings()), "stage": "refined", "rounds": 0}
    assert {type(value) for value in settings.values()} == {str, bool, int, float}


def test_separate_reports_every_given_setting_as_a_builtin_type():
    keywords = {
        "stage": Stage.VOICED,
        "rounds": np.int8(1),
        "features": FeatureKind.GFCC,
        "talkers": TalkerMode.TWO,
        "lam": np.float32(0.5),
        "a": np.float64(-0.25),
        "b": np.float16(12),
        "population": np.int64(10),
        "generations": np.uint8(3),
        "crossover": np.float32(0.75),
        "mutation": np.float32(0.125),
        "seed": np.int32(7),
        "local_search": np.False_,
        "early_stop": False,
        "unvoiced_rule": UnvoicedRule.PUBLISHED,
    }
    settings = separate(STEREO_SILENCE, 16000, **keywords).settings
    assert settings == keywords
    assert {type(value) for value in settings.values()} == {str, bool, int, float}


def test_separate_accepts_numpy_scalars_and_an_integral_float_rate():
    result = separate(
        STEREO_SILENCE, 8000.0, channel=np.int64(2), rounds=np.int8(0), lam=np.float32(0.5)
    )
    assert (result.rate, result.talkers.shape) == (8000, (2, 8000))


@pytest.mark.parametrize(
    ("keywords", "expected_message"),
    [
        ({"lamda": 0.5}, "Unknown keyword 'lamda'"),
        ({"sr": 16000, "rate": None}, "Unknown keyword 'sr'"),
        *(
            ({"rate": rate}, "rate")
            for rate in ("16000", None, True, np.nan, 0, 44100.5, STEREO_SILENCE)
        ),
        *(({"channel": channel}, "channel") for channel in ("1", 1.5, True, 0, -1, 3, [1])),
        *(({"rounds": rounds}, "rounds") for rounds in ("1", 0.5, np.zeros(2))),
        ({"stage": np.zeros(2)}, "stage"),
        ({"preset": "paper"}, "preset"),
        *(({"local_search": value}, "local_search") for value in ("off", 2, np.zeros(2))),
        ({"features": ["gfcc"]}, "features"),
        ({"seed": 10**400}, "seed"),
        ({"lam": "0.5"}, "lambda"),
        ({"samples": [[1, 2], [3]]}, "samples"),
        ({"samples": "mixture.wav"}, "array of real numbers.* 'mixture.wav' and rate 16000"),
        ({"samples": ["a.wav", "b.wav"], "rate": None}, "unless samples is one path.* list"),
        ({"track": 1}, "track must be None unless samples is a path, got 1"),
    ],
)
def test_separate_rejects_invalid_arguments(keywords, expected_message):
    with pytest.raises(CochannelError, match=expected_message):
        separate(**{"samples": STEREO_SILENCE, "rate": 16000, **keywords})


@pytest.mark.parametrize(
    ("samples", "rate", "expected_message"),
    [
        (np.full(8000, np.nan), 16000, r"not finite .* below 1e\+12, got nan"),
        (np.r_[np.zeros(8000), -2e12], 16000, r"too large: .* below 1e\+12, got -2e\+12"),
        (np.zeros(0), 16000, r"no audio: samples has shape \(0,\)"),
        (np.ones(80), 16000, "too short .* at least 100 ms, got 5 ms"),
        (np.ones(8000), 0, "sample rate must be an integer from 2000 to 768000 Hz, got 0"),
        (np.ones((2, 2, 2)), 16000, r"1 or 2 dimensions, got .* \(2, 2, 2\)"),
        (np.broadcast_to(np.float32(0), 16000 * 3600 * 4), 16000, "14400 s.* limit of 3 hours"),
    ],
)
def test_separate_rejects_invalid_audio(samples, rate, expected_message):
    with pytest.raises(CochannelError, match=expected_message):
        separate(samples, rate)


@pytest.mark.parametrize("content", [None, b"not a model"])
def test_separate_names_a_missing_or_damaged_model(tmp_path, monkeypatch, example_sources, content):
    monkeypatch.setattr(inference, "MODEL_DIRECTORY", tmp_path)
    inference._load_session.cache_clear()
    if content:
        (tmp_path / "pitch.onnx").write_bytes(content)
    with pytest.raises(CochannelError, match=r"pitch\.onnx is missing or damaged"):
        separate(example_sources["easy"][0], 16000)


def test_package_imports_lazily_and_neither_qt_nor_torch():
    code = (
        "import sys, cochannel_gui; assert 'numpy' not in sys.modules; import numpy;"
        "result = cochannel_gui.separate(numpy.arange(8000) % 100, 16000);"
        "assert 'matplotlib' not in sys.modules; result.plot();"
        "assert not {'PySide6', 'torch', 'matplotlib.pyplot'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("path_type", [str, Path])
def test_separate_reads_a_path_like_the_command_line(mixture_path, path_type):
    expected = separate_recording(read_recording(mixture_path), Settings())
    result = separate(path_type(mixture_path))
    assert (result.rate, result.streams) == (16000, list_streams(expected))
    assert np.array_equal(result.talkers, render_all_samples(expected))


def test_separate_renders_a_long_recording_on_first_use(example_sources, result, monkeypatch):
    monkeypatch.setattr(entry_points, "_MAX_EAGER_RENDER_SECONDS", 1)
    long_result = separate(sum(example_sources["easy"]), 16000)
    assert "talkers" in vars(result) and "talkers" not in vars(long_result)
    assert np.array_equal(long_result.talkers, result.talkers)
    assert long_result.talkers is long_result.talkers


def test_separate_selects_the_track_and_channel_of_a_file(tmp_path, example_sources):
    first, second = example_sources["easy"]
    path = tmp_path / "tracks.mkv"
    path.write_bytes(encode_tracks("matroska", "flac", [first, np.stack([second, first])]))
    assert "2 audio tracks" in separate(path).notes[0]
    for keywords in ({"track": np.int8(2), "channel": 1}, {"track": "all"}):
        expected = read_recording(path, **keywords).samples
        np.testing.assert_allclose(separate(path, **keywords).talkers.sum(0), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("keywords", "expected_message"),
    [
        *(({"channel": value}, "channel must be None or") for value in (0, "1", True, 1.0)),
        *(({"track": value}, "track must be None, 'all'") for value in (0, "1", np.ones(2))),
        ({"channel": 2}, "no channel 2"),
        ({"track": 2}, "track must be at most"),
        ({"samples": "missing.wav"}, "Cannot read missing.wav"),
        ({"samples": "a\0.wav"}, "samples must be a path"),
        ({"samples": "work.cochannel"}, "use load_project"),
    ],
)
def test_separate_rejects_invalid_file_arguments(mixture_path, keywords, expected_message):
    with pytest.raises(CochannelError, match=expected_message):
        separate(**{"samples": mixture_path, **keywords})


def test_load_project_includes_the_edits_and_searches_pending_sections(separation, tmp_path):
    edited = assign_ranges(separation, [RangeAssignment(0.1, 0.3, LockState.DISCARDED)])
    moved, discarded = find_loudest_stream(edited), Item(0, len(edited.sections[0].streams) - 1)
    edited = set_lock_states(move_items(edited, [moved]), {discarded: LockState.DISCARDED})
    tier = Tier("words", (Annotation(0.5, 1.0, "hello"),))
    edited = replace(edited, talker_names=("Ada", "Bo"), tiers=(tier,))
    assert edited.pending_section_indices
    save_project(edited, tmp_path / "work.cochannel")
    expected = search_pending_sections(edited)
    result = load_project(str(tmp_path / "work.cochannel"))
    assert result.streams == list_streams(expected) != list_streams(separation)
    assert (result.talker_names, result.tiers) == (("Ada", "Bo"), [("words", [(0.5, 1, "hello")])])
    assert np.array_equal(result.talkers, render_all_samples(expected))
    assert not result.get_masks(start=0.1, end=0.3).any()
    assert result.compute_fitness() == pytest.approx(result.best_fitness[-1])
    features = [stream.get_features() for stream in result.get_streams()]
    for regrouped in (result.regroup(lam=0.9), result.regroup(features=features)):
        talkers = {stream.name: stream.talker for stream in regrouped.get_streams()}
        assert talkers[moved.get_name(expected)] == moved.get_talker(expected) + 1
        assert len(talkers) == len(result.streams) and discarded.get_name(expected) not in talkers


def test_load_project_completes_an_unfinished_analysis(separation, tmp_path):
    unfinished = build_separation(separation.recording, (), Settings())
    save_project(replace(unfinished, talker_names=("Ada", "Bo")), tmp_path / "work.cochannel")
    result = load_project(tmp_path / "work.cochannel", stage="voiced")
    assert (result.streams, result.talker_names) == (list_streams(separation), ("Ada", "Bo"))
    assert np.array_equal(result.talkers, render_all_samples(separation, Stage.VOICED))


@pytest.mark.parametrize("version", range(1, 6))
def test_load_project_reads_and_saves_every_version(tmp_path, version):
    result = load_project(Path(__file__).parents[1] / "data" / f"version-{version}.cochannel")
    result.save_project(tmp_path / "copy.cochannel")
    copy = load_project(tmp_path / "copy.cochannel")
    assert copy.streams == result.streams != []
    assert np.array_equal(copy.talkers, result.talkers)


def test_load_project_rejects_invalid_arguments(mixture_path):
    with pytest.raises(CochannelError, match="path must be a path, as str or PathLike, got 3"):
        load_project(3)
    with pytest.raises(CochannelError, match="is not a project"):
        load_project(mixture_path)
    with pytest.raises(CochannelError, match=r"stage must be one of .* got 'soft'"):
        load_project(mixture_path, stage="soft")


def test_paths_may_start_with_the_home_directory(result, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    result.save_project("~/saved.cochannel")
    assert (tmp_path / "saved.cochannel").is_file()
    assert load_project("~/saved.cochannel").streams == result.streams


def test_dir_lists_the_public_names():
    assert set(cochannel_gui.__all__) <= set(dir(cochannel_gui))
