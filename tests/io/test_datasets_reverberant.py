from cochannel_gui.io.datasets import read_dataset
from tests.batch.helpers import write_silence


def test_read_dataset_pairs_reverberant_mixture_with_reverberant_sources(tmp_path):
    for name in ("mix_both_reverb", "s1_anechoic", "s2_anechoic", "s1_reverb", "s2_reverb"):
        write_silence(tmp_path / "tt" / name / "a.wav")
    (mixture,) = read_dataset(tmp_path)
    assert [path.parent.name for path in mixture.source_paths] == ["s1_reverb", "s2_reverb"]
