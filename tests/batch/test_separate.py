import json
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import pytest
import soundfile

from cochannel_gui.batch import separate as separate_module
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.pipeline.run import separate_recording
from tests.batch.helpers import read_results_table, run_cli, write_silence
from tests.media import encode_tracks

OPTION_KEYS = (
    "features,talkers,lambda,a,b,population,generations,crossover,mutation,seed,"
    "local-search,early-stop,unvoiced-rule,stage,channel,rounds,track"
)


def test_separate_files_writes_exact_json_keys_and_csv_header(mixture_path, tmp_path):
    assert run_cli("separate", mixture_path, "--out", tmp_path) == 0
    result = json.loads((tmp_path / "mixture" / "result.json").read_text())
    assert ",".join(result) == (
        "version,input,seconds,rate,mixdown,settings,talker_count,notes,streams,best_fitness,"
        "outputs,input_digest,fingerprint"
    )
    assert ",".join(result["settings"]) == OPTION_KEYS
    assert {",".join(stream) for stream in result["streams"]} == {"start,end,talker,pitch"}
    header = (tmp_path / "results.csv").read_text("utf-8-sig").splitlines()[0]
    assert header == f"name,input,seconds,talkers_found,streams,fitness,notes,error,{OPTION_KEYS}"


def test_separate_job_reuses_result_only_for_same_input_and_settings(
    mixture_path, tmp_path, monkeypatch, example_sources
):
    spy = Mock(wraps=separate_recording)
    monkeypatch.setattr(separate_module, "separate_recording", spy)
    command = ("separate", mixture_path, "--out", tmp_path / "out")
    assert (run_cli(*command), run_cli(*command), spy.call_count) == (0, 0, 1)
    (tmp_path / "out" / "mixture" / "talker2.wav").unlink()
    assert (run_cli(*command), spy.call_count) == (0, 2)
    assert (run_cli(*command, "--b", 5), spy.call_count) == (0, 3)
    soundfile.write(mixture_path, sum(example_sources["same-sex"]), 16000)
    assert (run_cli(*command, "--b", 5), spy.call_count) == (0, 4)


def test_separate_job_replaces_modified_output_only_with_overwrite(mixture_path, tmp_path, capsys):
    command = ("separate", mixture_path, "--out", tmp_path)
    output_path = tmp_path / "mixture" / "talker1.wav"
    run_cli(*command)
    output_path.write_text("modified")
    assert run_cli(*command) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert output_path.read_text() == "modified"
    assert run_cli(*command, "--overwrite") == 0
    assert soundfile.info(output_path).frames > 0


def test_separate_files_retains_rows_of_earlier_runs(tmp_path):
    paths = [write_silence(tmp_path / "in" / f"{name}.wav") for name in ("=a", "b", "c")]
    output_directory = tmp_path / "out"
    paths[2].write_text("invalid")
    assert run_cli("separate", tmp_path / "in", "--out", output_directory, "--jobs", 1) == 1
    initial_rows = read_results_table(output_directory)
    assert run_cli("separate", paths[0], "--out", output_directory) == 0
    assert read_results_table(output_directory) == initial_rows
    write_silence(paths[2])
    assert run_cli("separate", paths[2], "--out", output_directory, "--lambda", "0,5") == 0
    rows = read_results_table(output_directory)
    assert [(row["name"], row["lambda"], row["a"], row["error"]) for row in rows] == [
        ("'=a", "0.3", "-0.15", ""),
        ("b", "0.3", "-0.15", ""),
        ("c", "0.5", "-0.15", ""),
    ]


def test_separate_files_merges_rows_of_concurrent_runs(tmp_path):
    paths = [write_silence(tmp_path / f"{number}.wav") for number in range(8)]
    with ThreadPoolExecutor(8) as executor:
        exit_statuses = executor.map(
            lambda path: run_cli("separate", path, "--out", tmp_path / "out"), paths
        )
        assert set(exit_statuses) == {0}
    assert len(read_results_table(tmp_path / "out")) == 8


def test_separate_files_writes_completed_rows_after_interrupt(tmp_path, monkeypatch):
    def read_recording_or_interrupt(path, *args, **kwargs):
        if path.stem == "b":
            raise KeyboardInterrupt
        return read_recording(path, *args, **kwargs)

    monkeypatch.setattr(separate_module, "read_recording", read_recording_or_interrupt)
    paths = [write_silence(tmp_path / f"{name}.wav") for name in "ab"]
    assert run_cli("separate", *paths, "--out", tmp_path / "out", "--jobs", 1) == 130
    assert [row["name"] for row in read_results_table(tmp_path / "out")] == ["a"]


def test_find_inputs_skips_outputs_of_earlier_runs(tmp_path, capsys):
    write_silence(tmp_path / "a.wav")
    for directory in (tmp_path / "first", tmp_path / "second" / "nested", tmp_path, tmp_path):
        assert run_cli("separate", tmp_path, "--out", directory) == 0
        assert [row["name"] for row in read_results_table(directory)] == ["a"]
    assert "skipped the outputs of an earlier run" in capsys.readouterr().err


def test_find_inputs_finds_decodable_files_and_reports_others(tmp_path, example_sources, capsys):
    input_directory, signals = tmp_path / "in", [example_sources["easy"][0][:4000]]
    for name in ("a.WaV", "b.dat", "nested/c", "talker1.wav"):
        write_silence(input_directory / name)
    (input_directory / "d.AVI").write_bytes(encode_tracks("avi", "mp3", signals))
    (input_directory / "e.ts").write_bytes(encode_tracks("mpegts", "mp2", signals))
    (input_directory / "notes.txt").write_text("Recorded in the kitchen.\n" * 50)
    (input_directory / "weights.bin").write_bytes(np.random.default_rng(0).bytes(300000))
    assert run_cli("separate", input_directory, "--out", tmp_path / "out", "--jobs", 1) == 0
    assert {row["name"] for row in read_results_table(tmp_path / "out")} == {*"abcde", "talker1"}
    assert "can be decoded: notes.txt, weights.bin." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("directory_names", "expected_name"),
    [
        ("mix_clean mix_both mix_single s1 s2 noise", "mix_clean"),
        ("mix_both mix_single s1 s2 noise", "mix_both"),
        ("mix_both_reverb s1_anechoic s1_reverb s2_anechoic s2_reverb noise", "mix_both_reverb"),
    ],
)
def test_find_inputs_finds_only_mixtures_of_nested_datasets(
    tmp_path, capsys, directory_names, expected_name
):
    for split in ("cv", "tt"):
        for name in directory_names.split():
            write_silence(tmp_path / "corpus" / "wav8k" / "min" / split / name / f"{split}.wav")
    assert run_cli("separate", tmp_path / "corpus", "--out", tmp_path / "out", "--jobs", 1) == 0
    rows = read_results_table(tmp_path / "out")
    assert [row["name"] for row in rows] == ["cv", "tt"]
    assert all(expected_name in row["input"] for row in rows)
    assert "noise" in capsys.readouterr().err
    assert run_cli("evaluate", tmp_path / "corpus", "--out", tmp_path / "scores") == 1
    assert "holds 2 sets" in capsys.readouterr().err
