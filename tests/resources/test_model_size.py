from cochannel_gui.utils.inference import MODEL_DIRECTORY


def test_bundled_models_total_at_most_25_megabytes():
    assert 0 < sum(path.stat().st_size for path in MODEL_DIRECTORY.iterdir()) <= 25e6
