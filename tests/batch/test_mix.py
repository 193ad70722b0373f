import numpy as np
import pytest
import soundfile

from cochannel_gui.io.examples import list_examples
from tests.batch.helpers import create_speech_directory, read_csv, run_cli


def test_mix_files_sets_snr_and_appends_to_dataset(tmp_path):
    source_paths, snrs_db = list_examples()[0].source_paths, (6, -3)
    for snr_db in snrs_db:
        assert run_cli("mix", *source_paths, "--snr", snr_db, "--out", tmp_path) == 0
    for row, expected_snr_db in zip(read_csv(tmp_path / "mixtures.csv"), snrs_db, strict=True):
        mixture, first_source, second_source = (
            soundfile.read(tmp_path / subdirectory / f"{row['name']}.flac")[0]
            for subdirectory in ("mix", "s1", "s2")
        )
        energy_ratio = (first_source @ first_source) / (second_source @ second_source)
        assert 10 * np.log10(energy_ratio) == pytest.approx(expected_snr_db, abs=0.01)
        np.testing.assert_allclose(mixture, first_source + second_source, atol=1e-6)


def test_mix_talkers_is_determined_by_seed(tmp_path):
    command = ("mix", create_speech_directory(tmp_path / "talkers"), "--count", 3, "--seconds", 1)
    contents = {}
    for name, seed in (("original", 1), ("same_seed", 1), ("different_seed", 2)):
        assert run_cli(*command, "--seed", seed, "--out", tmp_path / name) == 0
        contents[name] = (tmp_path / name / "mix" / "m002.flac").read_bytes()
    assert contents["original"] == contents["same_seed"] != contents["different_seed"]
    rows = read_csv(tmp_path / "original" / "mixtures.csv")
    assert all(row["talker1"] != row["talker2"] for row in rows)


def test_write_dataset_replaces_different_mixture_only_with_overwrite(tmp_path, capsys):
    create_speech_directory(tmp_path, example_count=1)
    command = ("mix", tmp_path, "--count", 2, "--seconds", 1, "--out", tmp_path / "set")
    mixture_path = tmp_path / "set" / "mix" / "m000.flac"
    assert run_cli(*command) == 0
    initial_content = mixture_path.read_bytes()
    assert (run_cli(*command), run_cli(*command, "--seed", 1)) == (0, 1)
    assert "--overwrite" in capsys.readouterr().err
    assert mixture_path.read_bytes() == initial_content
    assert run_cli(*command, "--seed", 1, "--overwrite") == 0
    assert mixture_path.read_bytes() != initial_content
