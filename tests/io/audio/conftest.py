import numpy as np
import pytest

from cochannel_gui.io.audio.reader import read_recording


@pytest.fixture
def mixture(example_sources):
    """The example "easy", without DC offset."""
    samples = sum(example_sources["easy"])
    return samples - samples.mean()


@pytest.fixture(scope="session")
def long_mixture(example_sources):
    """Several sentences, about 12 s."""
    return np.concatenate([sum(sources) for sources in example_sources.values()])[:192000] / 2


@pytest.fixture
def read_recording_bytes(tmp_path):
    def read_from_bytes(data, **options):
        (tmp_path / "input").write_bytes(data)
        return read_recording(tmp_path / "input", **options)

    return read_from_bytes
