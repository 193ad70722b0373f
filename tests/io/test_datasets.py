from cochannel_gui.io.datasets import read_dataset


def test_read_dataset_gives_no_sex_pair_if_a_sex_is_unknown(dataset_directory):
    (dataset_directory / "mixtures.csv").write_text("name,sex1,sex2\neasy,U,U\nsame-sex,F,?\n")
    assert [mixture.sex_pair for mixture in read_dataset(dataset_directory)] == ["", ""]
