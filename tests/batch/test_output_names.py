import json
import os
import sys

import numpy as np
import pytest
import soundfile

from cochannel_gui.evaluation.metrics import compute_si_sdr
from tests.batch.helpers import read_results_table, run_cli, write_silence
from tests.media import encode_tracks


def read_talker_sum(directory):
    return sum(soundfile.read(directory / f"talker{number}.wav")[0] for number in (1, 2))


def test_choose_destinations_disambiguates_equal_stems(dataset_directory, tmp_path):
    output_directory = tmp_path / "out"
    paths = [dataset_directory / name / "easy.flac" for name in ("s1", "s2", "mix")]
    assert run_cli("separate", *paths[:2], "--out", output_directory, "--jobs", 1) == 0
    assert run_cli("separate", paths[2], "--out", output_directory) == 0
    assert run_cli("separate", paths[0], "--out", output_directory) == 0
    inputs_by_name = {
        path.parent.name: json.loads(path.read_text())["input"]
        for path in output_directory.glob("*/result.json")
    }
    expected_names = ("easy-s1", "easy-s2", "easy")
    assert inputs_by_name == dict(zip(expected_names, map(str, paths), strict=True))


def test_choose_destinations_disambiguates_different_recordings_at_same_path(tmp_path, capsys):
    path, output_directory = tmp_path / "card" / "ZOOM0001.WAV", tmp_path / "out"
    command = ("separate", path, "--out", output_directory)
    for duration_seconds in (0.2, 0.3, 0.3):
        write_silence(path, duration_seconds)
        assert run_cli(*command) == 0
    assert "so these are in ZOOM0001-card/" in capsys.readouterr().err
    sample_counts = {
        row["name"]: len(read_talker_sum(output_directory / row["name"]))
        for row in read_results_table(output_directory)
    }
    assert sample_counts == {"ZOOM0001": 1600, "ZOOM0001-card": 2400}
    write_silence(path, 0.4)
    assert run_cli(*command, "--overwrite") == 0
    assert len(read_talker_sum(output_directory / "ZOOM0001")) == 3200


@pytest.mark.parametrize("option", ["channel", "track"])
def test_choose_destinations_disambiguates_channels_and_tracks(tmp_path, example_sources, option):
    sources, path = example_sources["easy"], tmp_path / "call.mka"
    signals = sources if option == "track" else [np.stack(sources)]
    path.write_bytes(encode_tracks("matroska", "flac", signals, 16000))
    for arguments in ([1], [2], [2, "--overwrite"]):
        assert run_cli("separate", path, "--out", tmp_path / "out", f"--{option}", *arguments) == 0
    rows = read_results_table(tmp_path / "out")
    assert [(row["name"], row[option]) for row in rows] == [("call", "1"), (f"call-{option}2", "2")]
    for row, source in zip(rows, sources, strict=True):
        assert compute_si_sdr(source, read_talker_sum(tmp_path / "out" / row["name"])) > 30


@pytest.mark.skipif(sys.platform != "linux", reason="requires arbitrary bytes in file names")
def test_choose_destinations_accepts_non_utf8_names(tmp_path):
    names = [os.fsdecode(name) for name in (b"caf\xe9", b"caf\xe8")]
    for name in names:
        write_silence(tmp_path / "in" / f"{name}.wav")
    output_directory = tmp_path / names[0]
    for _ in range(2):
        assert run_cli("separate", tmp_path / "in", "--out", output_directory, "--jobs", 1) == 0
    assert [row["name"] for row in read_results_table(output_directory)] == ["caf%E8", "caf%E9"]
    assert all((output_directory / name / "talker2.wav").stat().st_size > 6400 for name in names)
