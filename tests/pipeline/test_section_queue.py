import os
import threading
from itertools import permutations

import numpy as np
import pytest

from cochannel_gui.auditory.filterbank import FRAME_RATE, HOP_LENGTH
from cochannel_gui.core.recording import Recording
from cochannel_gui.pipeline import analysis
from cochannel_gui.pipeline.linking import build_separation
from cochannel_gui.pipeline.section_queue import SectionQueue
from cochannel_gui.pipeline.turns import find_turns
from cochannel_gui.pipeline.waveforms import render_talkers
from cochannel_gui.settings import FeatureKind, Settings, Stage
from tests.pipeline.partial_separation import build_partial_separation

TIMEOUT_SECONDS = 60


@pytest.fixture
def queue():
    """A queue of 16 sections."""
    samples = np.random.default_rng(0).standard_normal(80 * 16000, np.float32)
    return SectionQueue(build_separation(Recording(samples, 16000), (), Settings()))


def get_section_index(queue, start):
    return [section.start for section in queue.initial_sections].index(start)


def test_queue_continues_at_the_priority_frame_then_backwards(queue, monkeypatch):
    order, jumps = [], {1: 13, 12: 4}

    def record_section(recording, start, *_):
        order.append(get_section_index(queue, start))
        if order[-1] in jumps:
            queue.priority_frame = queue.initial_sections[jumps[order[-1]]].stop - 1

    monkeypatch.setattr(os, "process_cpu_count", lambda: 1)
    monkeypatch.setattr(analysis, "analyze_section", record_section)
    list(queue.analyze_sections())
    assert order == [0, 1, 13, 14, 15, 12, 4, 5, 6, 7, 8, 9, 10, 11, 3, 2]


@pytest.mark.parametrize(("core_count", "expected_count"), [(4, 4), (64, 8)])
def test_queue_uses_a_bounded_thread_for_each_core(queue, monkeypatch, core_count, expected_count):
    barrier = threading.Barrier(expected_count, timeout=TIMEOUT_SECONDS)

    def wait_for_other_threads(*_):
        barrier.wait()
        return threading.current_thread()

    monkeypatch.setattr(os, "process_cpu_count", lambda: core_count)
    monkeypatch.setattr(analysis, "analyze_section", wait_for_other_threads)
    threads = list(queue.analyze_sections())
    assert (len(threads), len(set(threads))) == (16, expected_count)


def test_cancellation_reaches_every_thread_before_its_networks(queue, monkeypatch):
    def cancel():
        raise KeyboardInterrupt

    calls = []
    monkeypatch.setattr(analysis, "find_section_contours", lambda *_: calls.append(1))
    with pytest.raises(KeyboardInterrupt):
        list(queue.analyze_sections(cancel))
    assert not calls


@pytest.mark.parametrize("features", FeatureKind)
def test_linked_result_is_independent_of_section_order(conversation, features):
    sections, settings = conversation.separation.sections, Settings(features=features)
    expected = build_separation(conversation.separation.recording, sections, settings)
    for order in list(permutations(range(len(sections))))[::7]:
        actual = build_partial_separation(expected, order)
        assert actual.is_complete and actual.sections == sections
        assert actual.talker_clusters.decision_key == expected.talker_clusters.decision_key
        np.testing.assert_array_equal(actual.anchors, expected.anchors)
        for actual_grouping, grouping in zip(actual.groupings, expected.groupings, strict=True):
            np.testing.assert_array_equal(actual_grouping.talker_indices, grouping.talker_indices)


def test_talkers_keep_their_order_until_the_analysis_is_complete(conversation):
    complete = conversation.separation
    last_index = len(complete.sections) - 1
    for index in range(last_index):
        before = build_partial_separation(complete, [last_index]).groupings[-1]
        after = build_partial_separation(complete, [last_index, index]).groupings[-1]
        assert (before.talker_indices == after.talker_indices).mean() > 0.7


@pytest.mark.parametrize("stage", Stage)
def test_gap_is_silent_and_has_no_turns(conversation, stage):
    partial = build_partial_separation(conversation.separation, [0, 2])
    gap = partial.sections[1]
    assert gap.is_placeholder and not partial.is_complete and not partial.has_non_speech
    waveforms = render_talkers(partial, stage, 0, partial.analyzed_frame_count * HOP_LENGTH)
    start, stop = gap.start + 10, gap.stop - 10
    assert abs(waveforms[:, start * HOP_LENGTH : stop * HOP_LENGTH]).max() < 1e-6
    assert abs(waveforms[:, gap.stop * HOP_LENGTH :]).max() > 0.01
    frames = np.concatenate(find_turns(partial).talker_times) * FRAME_RATE
    assert len(frames) and ((frames[:, 1] <= start) | (frames[:, 0] >= stop)).all()
