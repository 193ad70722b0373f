import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest

from cochannel_gui.edits.items import Item
from tests.separation_helpers import get_stream
from tests.ui.corrections import correct_time, paint_band

pytestmark = pytest.mark.inspect


def read_sentence(driver):
    html = driver.workspace.inspector_panel.label.text()
    return QTextDocumentFragment.fromHtml(html).toPlainText().splitlines()[1]


def read_all_sentences(driver):
    sentences = []
    for index in range(len(driver.talker_indices)):
        driver.selection.select_items([Item(0, index)])
        driver.wait_until_idle()
        sentences.append(read_sentence(driver))
    return sentences


def test_sentence_names_voice_overlap_and_lock_in_plain_text(example_window):
    driver, item, names = example_window, example_window.find_loud_stream(), ("<b>Ana", "B&amp;n")
    for field, name in zip(driver.workspace.talkers_panel.name_fields, names, strict=True):
        driver.enter_text(field, name)
    driver.click_item(item)
    talker = item.get_talker(driver.result)
    name, other_name = names[talker], names[1 - talker]
    pattern = rf"Sounds like {name}, and overlaps {other_name}'s S(\d+) for (\d+) ms\."
    number, milliseconds = map(int, re.fullmatch(pattern, read_sentence(driver)).groups())
    first, second = (get_stream(driver.result, entry) for entry in (item, Item(0, number - 1)))
    assert milliseconds == 10 * (min(first.stop, second.stop) - max(first.start, second.start))
    _, _, move_button, _, _, discard_button = driver.workspace.inspector_panel.buttons
    driver.click_widget(move_button)
    assert f"like {name}, but is locked to {other_name}." in read_sentence(driver)
    driver.click_widget(discard_button)
    assert "no part in the grouping" in read_sentence(driver)


def test_sentence_says_when_penalty_overrules_voice(penalty_sensitive_window):
    driver = penalty_sensitive_window
    pattern = r"like (Talker \d), but went to (Talker \d) because it overlaps \1's"
    matches = [re.search(pattern, sentence) for sentence in read_all_sentences(driver)]
    assert any(matches)
    for match, talker in zip(matches, driver.talker_indices, strict=True):
        assert not match or match[1] != match[2] == f"Talker {talker + 1}"
    driver.enter_setting("lam", 1)
    sentences = read_all_sentences(driver)
    assert not any("went to" in sentence for sentence in sentences)
    assert any("but overlaps" in sentence for sentence in sentences)


def test_single_talker_is_not_compared_by_voice(example_window):
    QTest.keyClick(example_window.get_setting_control("talkers"), Qt.Key.Key_End)
    example_window.wait_until_idle()
    example_window.press_keys("]")
    assert "not compared by voice" in read_sentence(example_window)


def test_narrow_panel_drops_button_text_from_last(example_window):
    buttons = example_window.workspace.inspector_panel.buttons
    example_window.window.resize(960, 510)
    example_window.wait_until_idle()
    assert buttons[0].toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonTextBesideIcon
    assert buttons[-1].toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonIconOnly


def test_sentence_names_the_range_or_paint_that_decided(example_window):
    driver = example_window
    driver.document.set_talker_names(("<b>Ana", "Ben"))
    driver.click_item(driver.find_loud_stream())
    driver.selection.select_time(0, 2)
    paint_band(driver, 0, 8000, "Ben")
    assert read_sentence(driver) == "You painted 100% of its energy for Ben."
    correct_time(driver, 0, 2, "5")
    assert read_sentence(driver) == "Locked because you gave 0.00–2.00 s to <b>Ana."
    driver.press_keys("7")
    assert read_sentence(driver) == "Silent because you marked 0.00–2.00 s as not speech."
