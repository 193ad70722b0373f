"""Projects pass between Python and the window."""

import numpy as np

from cochannel_gui import load_project, separate
from cochannel_gui.io.stream_table import list_streams
from tests.separation_helpers import render_all_samples


def test_window_keeps_a_custom_grouping_and_python_reads_its_edits(
    empty_window, mixture_path, tmp_path
):
    result = separate(mixture_path)
    features = np.random.default_rng(0).normal(size=(len(result.streams), 4))
    regrouped, path = result.regroup(features=features, lam=1), tmp_path / "custom.cochannel"
    regrouped.save_project(path)
    empty_window.open_file(path)
    assert list_streams(empty_window.result) == regrouped.streams != result.streams
    assert np.array_equal(render_all_samples(empty_window.result), regrouped.talkers)

    empty_window.click_item(empty_window.find_loud_stream())
    empty_window.press_keys("X")
    empty_window.trigger_action("save")
    edited = load_project(path)
    assert sum(old != new for old, new in zip(regrouped.streams, edited.streams, strict=True)) == 1
    assert np.array_equal(edited.talkers, render_all_samples(empty_window.result))
