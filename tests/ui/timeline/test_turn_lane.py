from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from cochannel_gui.core.turns import Turns
from cochannel_gui.palette import TALKER_COLORS
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.color_table import ColorScheme
from cochannel_gui.ui.timeline.figure import Figure, compute_figure_geometry, render_figure_image
from tests.ui.timeline.helpers import find_color, grab_lane, image_to_array


def get_turn_point(driver, turn):
    point = driver.get_time_point((turn.start + turn.end) / 2, Lane.TURNS)
    return point + QPoint(0, 12 * turn.talker_index - 6)


def test_click_selects_turn_and_drag_selects_time(example_window):
    driver = example_window
    turns = driver.context.turn_model.turns.sequence
    assert {turn.talker_index for turn in turns} == {0, 1}
    for turn in turns:
        driver.click_timeline(point := get_turn_point(driver, turn))
        assert driver.selection.time_range == turn[:2]
    driver.drag_mouse(point, point - QPoint(40, 0))
    assert driver.selection.time_range[1] == pytest.approx((turn.start + turn.end) / 2, abs=0.01)


@pytest.mark.parametrize("key", ["C", "F3"])
def test_turns_are_hidden_with_grouping(example_window, key):
    driver = example_window
    turn = driver.context.turn_model.turns.sequence[0]
    assert all(find_color(grab_lane(driver, Lane.TURNS), color).any() for color in TALKER_COLORS)
    driver.press_keys(key)
    driver.context.lanes.show_lanes([Lane.TURNS], True)
    assert not any(find_color(grab_lane(driver, Lane.TURNS), c).any() for c in TALKER_COLORS)
    driver.click_timeline(get_turn_point(driver, turn))
    assert driver.selection.time_range is None


@pytest.mark.parametrize("scheme", ColorScheme)
def test_figure_shows_rows_and_overlap(example_window, scheme):
    timeline, turns = example_window.timeline, Turns((np.array([[0.2, 1]]), np.array([[0.8, 1.4]])))
    scene = replace(timeline.scene, turns=turns, scheme=scheme, lanes=frozenset({Lane.TURNS}))
    figure = Figure(scene, 180, 40)
    pixels = image_to_array(render_figure_image(figure, timeline.renderer, 1))
    geometry = compute_figure_geometry(figure)
    rect = geometry.lane_rects[Lane.TURNS]
    rows = np.round(rect.top() + rect.height() * np.array([0.2, 0.5, 0.8])).astype(int)
    first, second = map(scheme.convert_color, TALKER_COLORS)
    for seconds, expected_colors in (
        (0.5, (first, scheme.background, scheme.background)),
        (0.9, (first, scheme.foreground, second)),
        (1.2, (scheme.background, scheme.background, second)),
    ):
        column = pixels[rows, round(geometry.seconds_to_x(seconds))]
        assert all(map(find_color, column, expected_colors, strict=True))


def test_spans_closer_than_one_pixel_are_merged(example_window):
    geometry = example_window.timeline.timeline_geometry
    times = np.array([[-2, -1], [-0.5, 0.5], [0.5001, 0.7], [1, 99]])
    expected = geometry.seconds_to_x(np.array([[0, 0.7], [1, geometry.end_seconds]]))
    assert geometry.find_visible_spans(times) == pytest.approx(expected)
    assert geometry.find_visible_spans(times[:1]).shape == (0, 2)
