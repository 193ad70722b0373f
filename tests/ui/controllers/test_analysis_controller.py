import os
import threading

import numpy as np
import pytest
import soundfile

from cochannel_gui.io.project.reader import load_project
from cochannel_gui.io.stream_table import format_stream_table
from cochannel_gui.pipeline import analysis
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.settings import Settings
from cochannel_gui.ui.controllers import analysis_controller
from tests.ui.driver import TIMEOUT_SECONDS


def test_failed_analysis_is_reported_and_can_be_retried(empty_window, mixture_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(analysis, "find_section_contours", lambda *_: 1 / 0)
        empty_window.open_file(mixture_path)
    assert "ZeroDivisionError" in empty_window.notice_text
    empty_window.press_keys("F5")
    assert empty_window.result.talker_count == 2


def test_cancelled_analysis_is_playable_and_resumes(empty_window, long_mixture_path):
    driver = empty_window
    driver.open_file(long_mixture_path, wait=False)
    driver.wait_until(lambda: driver.document.is_open and driver.result.sections)
    driver.click_widget(driver.window.status_bar.progress_indicator.cancel_button)
    assert not driver.result.is_complete
    assert driver.timeline.hasFocus()
    driver.click_item(driver.find_loud_stream())
    assert driver.capture_output("H").any()
    first_section = driver.result.sections[0]
    driver.press_keys("F5")
    assert driver.result.is_complete and not driver.result.pending_section_indices
    assert driver.result.sections[0] is first_section


def test_single_talker_is_reported_and_second_output_is_silent(
    empty_window, tmp_path, example_sources
):
    soundfile.write(tmp_path / "solo.wav", example_sources["easy"][1], 16000)
    empty_window.open_file(tmp_path / "solo.wav")
    assert "Found one talker" in empty_window.notice_text
    assert abs(empty_window.capture_playback("2")).max() < 1e-4


def test_edit_of_a_long_recording_is_regrouped_before_the_clustering(
    empty_window, long_mixture_path, gate_function
):
    driver = empty_window
    driver.open_file(long_mixture_path)
    old_groupings = driver.result.groupings
    driver.select_time(1, 2)
    gate = gate_function(analysis_controller, "update_talker_clusters")
    driver.press_keys("7", wait=False)
    driver.wait_until(lambda: not driver.document.is_awaiting_grouping)
    assert driver.result.are_clusters_outdated and not driver.result.pending_section_indices
    driver.press_keys("Ctrl+Z Ctrl+Shift+Z", wait=False)  # cancels and restarts the clustering
    gate.set()
    driver.wait_until_idle()
    assert driver.result.has_non_speech and not driver.result.are_clusters_outdated
    assert driver.result.groupings[1:] == old_groupings[1:]


@pytest.fixture
def section_permits(empty_window, monkeypatch):
    """A semaphore that the single analysis thread acquires for each section that it has chosen."""
    permits, analyze_section = threading.Semaphore(0), analysis.analyze_section
    permits.is_requested = False

    def analyze_when_permitted(*args):
        permits.is_requested = True
        assert permits.acquire(timeout=TIMEOUT_SECONDS)
        return analyze_section(*args)

    monkeypatch.setattr(os, "process_cpu_count", lambda: 1)
    monkeypatch.setattr(analysis, "analyze_section", analyze_when_permitted)
    yield permits
    permits.release(100)


def list_analyzed_indices(result):
    return [index for index, section in enumerate(result.sections) if not section.is_placeholder]


def test_analysis_follows_the_view_and_survives_stop_save_and_reopening(
    empty_window, tmp_path, example_sources, section_permits, monkeypatch
):
    driver, path = empty_window, tmp_path / "long.wav"
    samples = np.concatenate([sum(sources) for sources in example_sources.values()])
    soundfile.write(path, np.resize(samples, 30 * 16000), 16000)
    monkeypatch.setattr(analysis_controller, "_MIN_DISPLAY_INTERVAL_SECONDS", TIMEOUT_SECONDS)

    def analyze_sections_until(count):
        section_permits.release()
        driver.wait_until(lambda: len(updates) == count)

    updates, controller = [], driver.window.controllers.analysis
    on_section_analyzed = controller._on_section_analyzed
    monkeypatch.setattr(
        controller, "_on_section_analyzed", lambda *args: updates.append(on_section_analyzed(*args))
    )
    driver.open_file(path, wait=False)
    driver.wait_until(lambda: section_permits.is_requested)
    driver.timeline.show_range(17, 18)
    analyze_sections_until(1)
    analyze_sections_until(2)
    assert list_analyzed_indices(driver.result) == [0, 3]

    analyze_sections_until(3)
    assert list_analyzed_indices(driver.result) == [0, 3]  # section 4 is outside the view
    driver.dialog_responses.append(tmp_path / "a.cochannel")
    driver.press_keys("Ctrl+S", wait=False)
    driver.wait_until(lambda: driver.document.project_path)
    assert list_analyzed_indices(load_project(tmp_path / "a.cochannel")) == [0, 3, 4]

    analyze_sections_until(4)
    driver.click_widget(driver.window.status_bar.progress_indicator.cancel_button)
    assert list_analyzed_indices(driver.result) == [0, 3, 4, 5] and not driver.result.is_complete

    section_permits.release(100)
    expected = separate_recording(driver.result.recording, Settings())
    driver.press_keys("F5")
    assert format_stream_table(driver.result) == format_stream_table(expected)
    driver.open_file(tmp_path / "a.cochannel")
    assert format_stream_table(driver.result) == format_stream_table(expected)
