import pickle
from dataclasses import replace

import numpy as np
import pytest

from cochannel_gui import separate
from cochannel_gui.api import lazy_section
from cochannel_gui.api.lazy_section import create_lazy_section
from cochannel_gui.pipeline.analysis import AnalysisLevel, analyze_sections
from cochannel_gui.utils import inference


@pytest.mark.parametrize("level", AnalysisLevel)
def test_lazy_section_equals_the_full_analysis_without_a_network(separation, monkeypatch, level):
    (section,) = analyze_sections(separation.recording, level)
    monkeypatch.setattr(inference, "_load_session", None)
    lazy = create_lazy_section(separation.recording, section, level)
    for candidate in (pickle.loads(pickle.dumps(lazy)), lazy, replace(lazy, is_swapped=True)):
        for name in ("segment_units", "stream_units", "levels"):
            actual, expected = getattr(candidate, name), getattr(separation.sections[0], name)
            np.testing.assert_array_equal(actual, expected, strict=True)


def test_only_the_requested_sections_are_completed(example_sources, monkeypatch):
    starts, compute_levels = [], lazy_section.compute_section_levels

    def record_start(recording, start, stop):
        starts.append(start)
        return compute_levels(recording, start, stop)

    monkeypatch.setattr(lazy_section, "compute_section_levels", record_start)
    result = separate(np.resize(sum(example_sources["easy"]), 8 * 16000), 16000)
    regrouped = result.regroup(features=[stream.pitch.mean() for stream in result.get_streams()])
    assert regrouped.talkers.any() and regrouped.get_turns() and result.compute_fitness()
    assert (len(result.section_times), starts) == (2, [])
    result.get_segments(end=1)
    regrouped.plot(end=1)
    assert starts == [0]
