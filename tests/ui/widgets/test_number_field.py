import pytest
from PySide6.QtCore import QLocale, QPoint
from PySide6.QtTest import QTest

from cochannel_gui.ui.models.view_state import PlaybackSource
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER


@pytest.mark.parametrize(("final_input", "expected"), [("Return", 40), ("Esc", 80), ("arrow", 60)])
def test_number_field_releases_focus_after_entry(example_window, final_input, expected):
    field = example_window.get_setting_control("population")
    example_window.type_text(field, "40")
    if final_input == "arrow":
        QTest.mouseClick(field, LEFT_BUTTON, NO_MODIFIER, QPoint(field.width() - 6, 5))
    else:
        example_window.press_keys(final_input)
    example_window.press_keys("1 2")
    assert example_window.result.settings.population == expected
    assert example_window.view.playback_source == PlaybackSource.TALKER_2


@pytest.mark.parametrize("locale", ["de_DE", "en_US", "fr_FR", "ar_EG"])
def test_number_field_accepts_both_decimal_marks(example_window, locale):
    example_window.window.setLocale(QLocale(locale))
    for keyword, text, expected in (
        ("b", "2.5", 2.5),
        ("b", "3,5", 3.5),
        ("lam", "0.5", 0.5),
        ("a", "-0,25", -0.25),
        ("population", "1.000", 1000),
    ):
        example_window.enter_setting(keyword, text)
        assert getattr(example_window.result.settings, keyword) == expected


@pytest.mark.parametrize(("keyword", "text"), [("lam", "2.5"), ("population", "2,5"), ("a", "0.2")])
def test_number_field_rejects_whole_invalid_entry(example_window, keyword, text):
    initial_settings = example_window.result.settings
    example_window.enter_setting(keyword, text)
    assert example_window.result.settings == initial_settings
    assert f"got “{text}”" in example_window.notice_text
