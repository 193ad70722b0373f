from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from cochannel_gui.edits.items import Item
from cochannel_gui.io.examples import list_examples
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.figure import Figure, write_figure
from cochannel_gui.utils.cancellation import never_cancel
from tests.ui.timeline.helpers import get_lane_rects, grab_lane, list_stream_labels

pytestmark = pytest.mark.teach


def assert_streams_labelled(driver, section_index):
    labels, lane_rect = list_stream_labels(driver), get_lane_rects(driver)[Lane.COCHLEAGRAM]
    stream_count = len(driver.result.sections[section_index].streams)
    items = [Item(section_index, index) for index in range(stream_count)]
    assert sorted((label.item, label.text) for label in labels) == [
        (item, item.get_name(driver.result)) for item in items
    ]
    assert all(lane_rect.contains(label.rect) for label in labels)
    assert not any(a.rect.intersects(b.rect) for a, b in combinations(labels, 2))


@pytest.mark.parametrize("name", [example.name for example in list_examples()])
def test_every_stream_has_its_own_label(empty_window, name):
    driver = empty_window
    driver.window.resize(1366, 700)
    driver.trigger_action(f"example_{name}")
    assert not list_stream_labels(driver)
    for key in ("C", "F3"):
        driver.press_keys(key)
        assert_streams_labelled(driver, 0)


def test_dense_view_has_labels_only_for_section_of_exercise(empty_window, long_mixture_path):
    empty_window.open_file(long_mixture_path)
    empty_window.click_timeline(empty_window.get_time_point(7.5))
    empty_window.press_keys("C")
    assert not list_stream_labels(empty_window)
    empty_window.press_keys("F3")
    assert_streams_labelled(empty_window, 1)


def test_click_on_label_selects_its_stream(example_window):
    driver = example_window
    driver.press_keys("C")
    for label in list_stream_labels(driver):
        driver.click_timeline(label.rect.adjusted(1, 1, 0, 0).topLeft().toPoint())
        assert driver.selection.items == (label.item,)


def test_exercise_pixels_do_not_depend_on_grouping(example_window):
    driver = example_window

    def grab_exercise():
        driver.press_keys("Home F3")
        driver.wait_until_playback_ends()
        return grab_lane(driver, Lane.COCHLEAGRAM)

    expected, talkers = grab_exercise(), driver.talker_indices
    driver.click_widget(driver.workspace.exercise_panel.exit_button)
    driver.click_item(driver.find_loud_stream())
    driver.press_keys("X")
    assert driver.talker_indices != talkers
    assert np.array_equal(grab_exercise(), expected)


@pytest.mark.parametrize("keys", ["C", "C Ctrl+D"])
def test_stream_edges_are_outlined_even_where_quiet(example_window, keys):
    driver = example_window
    driver.press_keys(keys)
    section, geometry = driver.result.sections[0], driver.timeline.timeline_geometry
    is_edge = (np.diff(section.stream_units, axis=0) != 0) & (section.levels[1:] < 110)
    frames, channels = np.nonzero(is_edge)
    rect, scheme = geometry.lane_rects[Lane.COCHLEAGRAM], driver.timeline.scene.scheme
    foreground = list(bytes.fromhex(scheme.foreground[1:]))
    distances = np.abs(grab_lane(driver, Lane.COCHLEAGRAM) - foreground).max(axis=-1)
    rows = (geometry.channel_to_y(channels) - rect.top()).astype(int).clip(0, len(distances) - 1)
    columns = (geometry.frame_to_x(frames + 0.5) - rect.left()).round().astype(int)
    assert len(frames) > 100 and (distances[rows, columns] < 60).mean() > 0.8


def test_figure_holds_labels(example_window, tmp_path):
    example_window.press_keys("C")
    write_figure(Figure(example_window.timeline.scene, 180, 110), tmp_path / "a.svg", never_cancel)
    texts = {e.text for e in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")}
    assert texts >= {f"S{index + 1}" for index in range(len(example_window.talker_indices))}
