"""Fixtures for every test. Those that need Qt are in ui/conftest.py."""

import os

from cochannel_gui.utils.thread_limits import limit_library_threads

limit_library_threads()
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import threading
from typing import NamedTuple

import numpy as np
import pytest
import soundfile
from hypothesis import settings

from cochannel_gui.core.mixdown import array_to_recording
from cochannel_gui.core.separation import Separation
from cochannel_gui.evaluation.ground_truth import GroundTruth
from cochannel_gui.evaluation.mixtures import scale_to_snr
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.examples import list_examples
from cochannel_gui.pipeline.analysis import assign_stream_units, separate_contours
from cochannel_gui.pipeline.linking import build_separation
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.settings import Settings

settings.register_profile("quick", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("quick")

THREAD_EXIT_TIMEOUT_SECONDS = 10
# joblib keeps its process pool for reuse, and tqdm its monitor, until the interpreter exits.
PERSISTENT_THREAD_NAMES = ("ExecutorManagerThread", "QueueFeederThread", "tqdm_monitor")


class Conversation(NamedTuple):
    ground_truth: GroundTruth
    separation: Separation


@pytest.fixture(autouse=True)
def fail_on_leaked_threads():
    """Fail a test that starts a thread and leaves it running."""
    threads_before = set(threading.enumerate())
    yield
    new_threads = [
        thread
        for thread in set(threading.enumerate()) - threads_before
        if not thread.name.startswith(PERSISTENT_THREAD_NAMES)
    ]
    for thread in new_threads:
        thread.join(THREAD_EXIT_TIMEOUT_SECONDS)
    assert [thread.name for thread in new_threads if thread.is_alive()] == [], "leaked threads"


@pytest.fixture(scope="session")
def example_sources():
    """The two clean sources of each example at 0 dB, by the example's name."""
    return {
        example.name: scale_to_snr(
            *(read_recording(path).analysis_samples for path in example.source_paths), 0
        )
        for example in list_examples()
    }


@pytest.fixture(scope="session")
def ground_truth(example_sources):
    """The ground truth of the example "easy"."""
    sources = example_sources["easy"]
    return GroundTruth(array_to_recording(sum(sources), 16000), sources)


@pytest.fixture(scope="session")
def separation(ground_truth):
    """The default separation of the example "easy", which has one section."""
    return separate_recording(ground_truth.recording, Settings())


@pytest.fixture(scope="session")
def separation_with_missing_stream(separation):
    """`separation` as if the pitch tracker had missed its loudest stream."""
    section, recording = separation.sections[0], separation.recording
    contours = list(section.streams)
    del contours[section.stream_energy.argmax()]
    sections = [assign_stream_units(separate_contours(recording, section, contours))]
    return search_pending_sections(build_separation(recording, sections, Settings()))


@pytest.fixture(scope="session")
def conversation(example_sources):
    """Several sections of the same two talkers: together, each alone, silence, and together."""
    first, second = example_sources["easy"]
    silence = np.zeros_like(first)
    sources = (
        np.concatenate([first, first, first, silence, silence, silence, silence, first]),
        np.concatenate([second, silence, silence, second, second, silence, silence, second]),
    )
    ground_truth = GroundTruth(array_to_recording(sum(sources), 16000), sources)
    return Conversation(ground_truth, separate_recording(ground_truth.recording, Settings()))


@pytest.fixture
def mixture_path(tmp_path, example_sources):
    """A WAV file of the example "easy"."""
    path = tmp_path / "mixture.wav"
    soundfile.write(path, sum(example_sources["easy"]), 16000)
    return path


@pytest.fixture
def dataset_directory(tmp_path, example_sources):
    """A set of the examples "easy" and "same-sex"."""
    directory = tmp_path / "set"
    for name in ("easy", "same-sex"):
        first, second = example_sources[name]
        for part, samples in {"s1": first, "s2": second, "mix": first + second}.items():
            (directory / part).mkdir(parents=True, exist_ok=True)
            soundfile.write(directory / part / f"{name}.flac", samples, 16000)
    (directory / "mixtures.csv").write_text("name,sex1,sex2\neasy,F,M\nsame-sex,F,F\n")
    return directory
