import numpy as np
import pytest

from cochannel_gui.ui.models.lane_state import ALL_TALKER_LANES, TALKER_LANES, Lane
from cochannel_gui.ui.timeline.spectrogram import FrequencyView
from tests.ui.menu_buttons import choose_from_menu_button
from tests.ui.timeline.helpers import get_lane_rects, grab_lane


def get_hertz_range(driver, lane):
    return driver.timeline.scene.axes[lane].hertz_range


def test_each_lane_is_hidden_by_its_header_and_shown_by_lanes_button(example_window):
    driver, area = example_window, example_window.workspace.timeline_area
    initial_lanes = list(get_lane_rects(driver))
    for lane in initial_lanes:
        driver.click_widget(area.headers.hide_buttons[lane])
        assert lane not in get_lane_rects(driver)
        assert not area.headers.hide_buttons[lane].isVisible()
    driver.press_keys("N X Shift+Up Alt+Up Ctrl+Z")  # none needs a lane
    assert not driver.notice_text
    for lane in initial_lanes:
        choose_from_menu_button(driver, area.lanes_button, f"lane_{lane}")
    assert list(get_lane_rects(driver)) == initial_lanes


def test_keys_toggle_pitch_lane_and_talker_lanes(example_window):
    driver = example_window
    driver.press_keys("P T")
    assert list(get_lane_rects(driver)) == [Lane.WAVEFORM, Lane.COCHLEAGRAM, Lane.TURNS]
    driver.press_keys("D")
    assert Lane.PITCH in get_lane_rects(driver)
    driver.trigger_action("lane_talker2")
    assert get_lane_rects(driver).keys() & set(ALL_TALKER_LANES) == {Lane.TALKER_2}
    driver.trigger_action("lane_talker2")
    driver.press_keys("T")
    assert get_lane_rects(driver).keys() >= set(TALKER_LANES)


@pytest.mark.parametrize("lane", [Lane.COCHLEAGRAM, Lane.PITCH])
def test_buttons_zoom_and_fit_axis(example_window, lane):
    driver, buttons = example_window, example_window.workspace.timeline_area.headers.axis_buttons
    initial_range = get_hertz_range(driver, lane)
    driver.click_widget(buttons[lane, "zoom_in"])
    assert np.ptp(get_hertz_range(driver, lane)) < 0.8 * np.ptp(initial_range)
    driver.click_widget(buttons[lane, "zoom_out"])
    assert get_hertz_range(driver, lane) == pytest.approx(initial_range)
    driver.click_widget(buttons[lane, "zoom_in"])
    driver.click_widget(buttons[lane, "fit"])
    assert get_hertz_range(driver, lane) == initial_range
    assert driver.window.focusWidget() is driver.timeline


@pytest.mark.parametrize(
    ("lane", "zoom_key", "scroll_key"),
    [(Lane.COCHLEAGRAM, "Shift+Up", "Ctrl+Shift+Up"), (Lane.PITCH, "Alt+Up", "Alt+Shift+Up")],
)
def test_keys_zoom_scroll_and_fit_axis(example_window, lane, zoom_key, scroll_key):
    driver, initial_range = example_window, get_hertz_range(example_window, lane)
    driver.press_keys(zoom_key)
    low, high = get_hertz_range(driver, lane)
    assert high < initial_range[1]
    driver.press_keys(scroll_key)
    assert get_hertz_range(driver, lane)[0] > low
    driver.press_keys("Shift+F")
    assert get_hertz_range(driver, lane) == initial_range


def test_pitch_lane_fits_two_similar_voices(empty_window):
    empty_window.trigger_action("example_same-sex")
    geometry = empty_window.timeline.timeline_geometry
    pitch = np.concatenate([stream.pitch for stream in empty_window.result.sections[0].streams])
    fractions = geometry.axes[Lane.PITCH].hertz_to_fraction(pitch)
    assert np.ptp(fractions) > 0.65
    assert np.mean(abs(fractions - 0.5) < 0.5) > 0.99


def test_streams_are_clicked_in_zoomed_spectrogram(example_window):
    driver, button = example_window, example_window.workspace.timeline_area.headers.view_button
    cochleagram = grab_lane(driver, Lane.COCHLEAGRAM)
    choose_from_menu_button(driver, button, "view_narrowband")
    assert button.title == "Spectrogram"
    assert np.mean(grab_lane(driver, Lane.COCHLEAGRAM) != cochleagram) > 0.3
    assert driver.timeline.scene.axes[Lane.COCHLEAGRAM].fraction_to_hertz(0.5) == pytest.approx(
        4000
    )
    driver.press_keys("Shift+Up Shift+C")
    assert driver.timeline.display.frequency_view == FrequencyView.WIDEBAND
    driver.click_item(driver.find_loud_stream())
