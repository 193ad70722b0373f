import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cochannel_gui.ui.panels.selection_fields import SelectionFields
from tests.ui.driver import LEFT_BUTTON


@pytest.fixture
def fields(example_window):
    return example_window.window.findChild(SelectionFields)


def get_texts(fields):
    return [field.text() for field in (fields.start_field, fields.end_field, fields.duration_field)]


def type_keys(text):
    QTest.keyClicks(QApplication.focusWidget(), text)


def test_keyboard_alone_selects_and_plays_one_second(example_window, fields):
    driver = example_window
    driver.press_keys("Ctrl+L")
    type_keys("0,5")
    driver.press_keys("Tab Tab")
    type_keys("1")
    driver.press_keys("Return")
    assert driver.selection.time_range == (0.5, 1.5)
    assert get_texts(fields) == ["0.500", "1.500", "1.000"]
    assert driver.timeline.hasFocus()
    assert len(driver.capture_output("Space")) == driver.audio_backend.sample_rate


def test_fields_follow_mouse_selection(example_window, fields):
    example_window.select_time(0.5, 1.5)
    start, end = example_window.selection.time_range
    assert get_texts(fields) == [f"{seconds:.3f}" for seconds in (start, end, end - start)]
    QTest.mouseDClick(fields.end_field, LEFT_BUTTON)
    assert fields.end_field.selectedText() == fields.end_field.text()
    example_window.press_keys("Return")
    assert example_window.selection.time_range == (start, end)


@pytest.mark.parametrize(("text", "expected"), [("0.75", (0.75, 1)), ("0:01.25", (1.25, 1.75))])
def test_start_keeps_end_or_else_duration(example_window, fields, text, expected):
    example_window.enter_text(fields.start_field, "0.5")
    example_window.enter_text(fields.end_field, "1")
    example_window.enter_text(fields.start_field, text)
    assert example_window.selection.time_range == expected


def test_invalid_entries_are_refused_and_reverted(example_window, fields):
    example_window.enter_text(fields.start_field, "1")
    for field, text, expected in (
        (fields.start_field, "soon", "Start must be a time such as 1.25"),
        (fields.start_field, "1:00", "Start must be from 0.000 to "),
        (fields.end_field, "0.5", "End must be from 1.000 to "),
        (fields.duration_field, "99", "Duration must be from 0.000 to "),
    ):
        example_window.enter_text(field, text)
        assert expected in example_window.notice_text
        assert get_texts(fields) == ["1.000", "1.000", "0.000"]


def test_escape_cancels_entry(example_window, fields):
    example_window.type_text(fields.start_field, "1")
    example_window.press_keys("Esc")
    assert (example_window.selection.cursor_seconds, fields.start_field.text()) == (0, "0.000")
    assert example_window.timeline.hasFocus()


def test_timeline_scrolls_to_typed_time(example_window, fields):
    timeline = example_window.timeline
    timeline.show_range(0, 0.5)
    example_window.enter_text(fields.start_field, "2")
    assert timeline.start_seconds < 2 < timeline.end_seconds
