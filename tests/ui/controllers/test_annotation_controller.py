import pytest

from cochannel_gui.tandem.lock_state import LockState
from tests.ui.annotating import build_tier, get_labels, get_tier_point, show_tiers, type_label

WORDS = build_tier("words", (0.2, 0.5, "a"), (0.5, 0.8, "b"), boundaries=(1.2, 1.5))


@pytest.fixture
def driver(example_window):
    show_tiers(example_window, WORDS)
    return example_window


def test_label_is_added_to_imported_tier_and_trimmed_to_neighbor(driver):
    driver.selection.select_time(0.78, 1.3)
    driver.press_keys("Ctrl+B")
    type_label(driver, "c")
    assert get_labels(driver) == {"words": [*WORDS.annotations, (0.8, 1.3, "c")]}
    assert driver.result.tiers[0].boundaries == (1.5,)
    driver.press_keys("Ctrl+Z")
    assert driver.result.tiers == (WORDS,)


@pytest.mark.parametrize("times", [(0.3, 0.7), (1, 1)])
def test_label_that_does_not_fit_active_tier_goes_to_default_tier(driver, times):
    driver.selection.select_time(*times)
    driver.press_keys("Ctrl+B")
    type_label(driver, "")
    assert get_labels(driver) == {"words": list(WORDS.annotations), "labels 1": [(*times, "")]}


@pytest.mark.parametrize(
    ("cursor", "expected"), [(0.5, (0.5, 0.8, "bx")), (1.3, (1.2, 1.5, "x")), (0, (0, 0.2, "x"))]
)
def test_enter_edits_interval_at_cursor(driver, cursor, expected):
    driver.selection.set_cursor(cursor)
    driver.press_keys("Return")
    type_label(driver, "x")
    assert expected in get_labels(driver)["words"]


def test_keys_select_adjacent_labels(driver):
    for key, index in (("Right", 0), ("Right", 1), ("Right", 1), ("Left", 0), ("Left", 0)):
        driver.press_keys(f"Alt+{key}")
        assert driver.timeline.tier_state.label == WORDS.annotations[index]
        assert driver.selection.time_range == WORDS.annotations[index][:2]


@pytest.mark.parametrize("key", ["Del", "Backspace", "Ctrl+Shift+B"])
def test_selected_label_is_deleted_instead_of_stream(driver, key):
    item = driver.find_loud_stream()
    driver.click_item(item)
    driver.click_timeline(get_tier_point(driver, 0, 0.3))
    driver.press_keys(key)
    assert get_labels(driver) == {"words": [(0.5, 0.8, "b")]}
    assert item.get_lock_state(driver.result) == LockState.UNLOCKED


def test_del_discards_stream_that_was_selected_after_label(driver):
    item = driver.find_loud_stream()
    driver.press_keys("Alt+Right")
    driver.click_item(item)
    driver.press_keys("Del")
    assert driver.result.tiers == (WORDS,)
    assert item.get_lock_state(driver.result) == LockState.DISCARDED


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ((0.55, 0.55), [(0.2, 0.55, "a"), (0.55, 0.8, "b")]),
        ((0.45, 1), [(0.2, 0.45, "a"), (0.45, 1, "b")]),
    ],
)
def test_key_moves_boundary_to_cursor_or_selected_time(driver, times, expected):
    driver.selection.select_time(*times)
    driver.press_keys("Shift+B")
    assert get_labels(driver) == {"words": expected}
    driver.press_keys("Ctrl+Z")
    assert driver.result.tiers == (WORDS,)
