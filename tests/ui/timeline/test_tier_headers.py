from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from cochannel_gui.ui.models.lane_state import Lane
from tests.ui.annotating import build_tier, show_tiers
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER
from tests.ui.modal_dialogs import export_figure
from tests.ui.timeline.helpers import get_lane_rects, turn_wheel

TIERS = [build_tier(f"tier {index}", (0.2, 1, f"<label {index}>")) for index in range(30)]


@pytest.fixture
def driver(example_window):
    show_tiers(example_window, *TIERS)
    return example_window


def list_visible_indices(driver):
    return list(driver.timeline.timeline_geometry.tier_rects)


def test_keys_reach_every_tier_and_other_lanes_keep_their_height(driver):
    rects = get_lane_rects(driver)
    assert rects[Lane.ANNOTATIONS].height() < 0.35 * driver.timeline.height()
    for index in range(1, len(TIERS)):
        driver.press_keys("Z", wait=False)
        assert index in list_visible_indices(driver)
    assert get_lane_rects(driver) == rects


def test_wheel_scrolls_and_click_activates_tier(driver):
    headers = driver.workspace.timeline_area.headers.tier_headers
    assert headers.scroll_bar.isVisible()
    turn_wheel(headers, QPoint(20, 5), -1)
    first_index = list_visible_indices(driver)[0]
    assert first_index == headers.scroll_bar.value() > 0
    QTest.mouseClick(headers, LEFT_BUTTON, NO_MODIFIER, QPoint(20, 5))
    assert driver.timeline.tier_state.active_index == first_index
    show_tiers(driver, *TIERS[:2])
    assert list_visible_indices(driver) == [0, 1] and headers.scroll_bar.isHidden()


def test_figure_shows_all_tiers(driver, tmp_path):
    export_figure(driver, tmp_path / "a.svg")
    texts = {text.text for text in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")}
    assert texts >= {text for tier in TIERS for text in (tier.name, tier.annotations[0].text)}
