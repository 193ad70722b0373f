import json
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
import soundfile

from cochannel_gui.batch import separate as separate_module
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.export_formats import EXPORT_FORMATS, ExportSource
from cochannel_gui.io.labels.reader import read_tiers
from cochannel_gui.io.project.reader import load_project
from cochannel_gui.io.project.writer import save_project
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.settings import Settings, Stage
from tests.batch.helpers import read_results_table, run_cli, write_silence
from tests.io.text_helpers import format_rttm_line

ALL_KINDS = "textgrid,rttm,pitch,eaf,labels,streams,masks,project"
DEFAULT_FILE_NAMES = {"result.json", "talker1.wav", "talker2.wav"}


@pytest.fixture
def separation_spy(monkeypatch):
    monkeypatch.setattr(
        separate_module, "separate_recording", spy := Mock(wraps=separate_recording)
    )
    return spy


@pytest.fixture
def command(tmp_path):
    """The arguments that separate a silent file into out/a/."""
    return "separate", write_silence(tmp_path / "a.wav"), "--out", tmp_path / "out"


def list_export_names(directory):
    return {path.name for path in directory.iterdir()} - DEFAULT_FILE_NAMES


def test_export_writes_every_format_with_annotations(mixture_path, tmp_path):
    (tmp_path / "words.txt").write_text("0.5\t1\thello\n")
    options = ("--export", ALL_KINDS, "--annotations", tmp_path / "words.txt")
    assert (
        run_cli("separate", mixture_path, "--out", tmp_path, *options, "--shortest-pause", 2) == 0
    )
    directory = tmp_path / "mixture"
    assert list_export_names(directory) == {
        *(f"mixture.{suffix}" for suffix in ("TextGrid", "rttm", "eaf", "cochannel")),
        *(f"talker{number}.{suffix}" for number in (1, 2) for suffix in ("PitchTier", "csv")),
        *("labels.txt", "streams.csv", "masks.npz"),
    }
    for name in ("mixture.TextGrid", "mixture.eaf", "labels.txt"):
        assert any((0.5, 1, "hello") in tier.annotations for tier in read_tiers(directory / name))
    assert 'RELATIVE_MEDIA_URL="./talker2.wav"' in (directory / "mixture.eaf").read_text()
    project = load_project(directory / "mixture.cochannel")
    assert project.tiers == read_tiers(tmp_path / "words.txt")
    assert (project.shortest_pause_seconds, project.pending_section_indices) == (2, [])
    assert project.sections[0].segment_energy.any()


@pytest.mark.parametrize("kind", ["textgrid", "rttm", "pitch", "labels", "streams", "masks"])
def test_export_alone_equals_that_of_full_analysis(mixture_path, tmp_path, kind):
    assert run_cli("separate", mixture_path, "--out", tmp_path, "--export", kind) == 0
    source = ExportSource(
        separate_recording(read_recording(mixture_path), Settings()), Stage.REFINED
    )
    for entry in (entry for entry in EXPORT_FORMATS if entry.kind == kind):
        for name, write in entry.get_batch_writers("mixture").items():
            write(source, tmp_path / name)
            assert (tmp_path / "mixture" / name).read_bytes() == (tmp_path / name).read_bytes()


def test_shortest_pause_sets_turn_count(tmp_path, example_sources):
    samples = example_sources["easy"][0]
    soundfile.write(tmp_path / "a.wav", np.hstack([samples, np.zeros(32000), samples]), 16000)
    for pause_seconds, expected_count in ((1, 2), (10, 1)):
        options = ("--export", "rttm", "--shortest-pause", pause_seconds)
        assert run_cli("separate", tmp_path / "a.wav", "--out", tmp_path, *options) == 0
        assert len((tmp_path / "a" / "a.rttm").read_text().splitlines()) == expected_count


def test_result_is_reused_only_if_requested_files_are_current(command, tmp_path, separation_spy):
    def count_separations(*options):
        separation_spy.reset_mock()
        assert run_cli(*command, *options) == 0
        return separation_spy.call_count

    labels_path = tmp_path / "words.txt"
    labels_path.write_text("0\t1\tone\n")
    assert count_separations() == 1
    assert count_separations("--export", ALL_KINDS) == 1
    assert count_separations("--export", "rttm", "--export", "eaf") == 0
    assert count_separations() == 0
    assert count_separations("--sample-format", "pcm16") == 1
    assert count_separations("--export", "project") == 1
    (tmp_path / "out" / "a" / "talker2.csv").unlink()
    assert count_separations("--export", "masks") == 0
    assert count_separations("--export", "pitch") == 1
    options = ("--export", "textgrid", "--annotations", labels_path)
    assert [count_separations(*options) for _ in range(2)] == [1, 0]
    labels_path.write_text("0\t1\ttwo\n")
    assert count_separations(*options) == 1


def test_other_settings_delete_only_unmodified_stale_exports(command, tmp_path, capsys):
    directory = tmp_path / "out" / "a"
    assert run_cli(*command, "--export", "textgrid,eaf,streams,masks") == 0
    (directory / "streams.csv").write_text("modified")
    options = ("--export", "labels", "--annotations", directory / "a.eaf")
    assert run_cli(*command, "--seed", 1, *options) == 0
    assert list_export_names(directory) == {"a.eaf", "streams.csv", "labels.txt"}
    assert "Deleted a.TextGrid, masks.npz, which described" in capsys.readouterr().err
    assert list(json.loads((directory / "result.json").read_text())["exports"]) == ["labels.txt"]


def test_modified_export_is_replaced_only_with_overwrite(command, tmp_path, separation_spy):
    path = tmp_path / "out" / "a" / "a.TextGrid"
    run_cli(*command, "--export", "textgrid")
    path.write_text("modified")
    assert run_cli(*command, "--export", "textgrid") == 1
    assert (path.read_text(), separation_spy.call_count) == ("modified", 1)
    assert run_cli(*command, "--export", "textgrid", "--overwrite") == 0
    assert len(read_tiers(path)) == 5


def test_overwrite_never_replaces_input_or_edited_project(command, tmp_path, capsys):
    directory = tmp_path / "out" / "a"
    run_cli(*command, "--export", "textgrid,project")
    project = replace(load_project(directory / "a.cochannel"), talker_names=("Ana", "Ben"))
    save_project(project, directory / "a.cochannel")
    assert run_cli(*command, "--export", "project", "--overwrite") == 1
    assert "is a project that you saved" in capsys.readouterr().err
    options = ("--export", "textgrid", "--annotations", directory / "a.TextGrid", "--overwrite")
    assert run_cli(*command, *options) == 1
    assert "both an input and an output" in capsys.readouterr().err
    input_path = write_silence(tmp_path / "talker1" / "talker1.wav")
    assert run_cli("separate", input_path, "--out", tmp_path, "--overwrite") == 1
    assert "both an input and an output" in capsys.readouterr().err


def test_rttm_annotates_each_of_several_inputs(tmp_path, capsys):
    for name in "ab":
        write_silence(tmp_path / "in" / f"{name}.wav")
    path = tmp_path / "all.rttm"
    path.write_text(format_rttm_line(0, 0.1, "Ben", "b") + format_rttm_line(0, 0.1, "Ana", "a"))
    options = ("--out", tmp_path / "in" / "out", "--export", ALL_KINDS, "--annotations", path)
    for _ in range(2):  # the second search finds the exports of the first run
        assert run_cli("separate", tmp_path / "in", *options, "--jobs", 2) == 0
    assert "can be decoded" not in capsys.readouterr().err
    for name, expected in (("a", "Ana"), ("b", "Ben")):
        assert (tmp_path / "in" / "out" / name / "labels.txt").read_text().split()[2:] == [expected]


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        ("0\t1\tword", "rttm", "--annotations requires --export with one of textgrid"),
        ("0\t1\tword", "eaf", "only RTTM can annotate several recordings, got 2 inputs"),
        (format_rttm_line(0, 1, "Ana", "a"), "eaf", "file ID “b”, got a"),
    ],
)
def test_invalid_annotations_fail_before_any_output(tmp_path, capsys, text, kind, cause):
    paths = [write_silence(tmp_path / f"{name}.wav") for name in "ab"]
    (tmp_path / "labels").write_text(text)
    options = ("--export", kind, "--annotations", tmp_path / "labels")
    assert run_cli("separate", *paths, "--out", tmp_path / "out", *options) == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_pcm16_attenuates_instead_of_clipping(tmp_path, example_sources):
    mixture = sum(example_sources["easy"])
    mixture = 4 * (mixture - mixture.mean()) / abs(mixture).max()
    soundfile.write(tmp_path / "a.wav", mixture, 16000, "FLOAT")
    assert run_cli("separate", tmp_path / "a.wav", "--out", tmp_path, "--sample-format=pcm16") == 0
    paths = sorted((tmp_path / "a").glob("*.wav"))
    assert [soundfile.info(path).subtype for path in paths] == ["PCM_16"] * 2
    gain = json.loads((tmp_path / "a" / "result.json").read_text())["gain"]
    np.testing.assert_allclose(sum(soundfile.read(p)[0] for p in paths), gain * mixture, atol=1e-4)
    assert "to avoid clipping" in read_results_table(tmp_path)[0]["notes"]


def test_own_export_as_annotations_adds_no_derived_tier(mixture_path, tmp_path):
    arguments = "separate", mixture_path, "--out", tmp_path, "--export"
    assert run_cli(*arguments, "textgrid") == 0
    annotation_path = tmp_path / "mixture" / "mixture.TextGrid"
    assert run_cli(*arguments, "project", "--annotations", annotation_path) == 0
    assert load_project(annotation_path.with_suffix(".cochannel")).tiers == ()
