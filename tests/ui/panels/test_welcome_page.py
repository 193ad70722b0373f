import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLabel

from cochannel_gui.ui.dialogs.mix_dialog import MixDialog
from cochannel_gui.ui.panels.example_cards import Picture
from cochannel_gui.ui.panels.welcome_page import WelcomePage
from cochannel_gui.ui.services.preferences import add_recent_file
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER


def get_page(driver):
    return driver.window.findChild(WelcomePage)


def restart_with_recent_files(driver, *paths):
    for path in reversed(paths):
        add_recent_file(path)
    driver.close_window()
    driver.open_window()
    return get_page(driver)


def test_click_on_card_opens_example(empty_window):
    page = get_page(empty_window)
    pictures = page.findChildren(Picture)
    empty_window.wait_until(lambda: all(picture.pixmap is not None for picture in pictures))
    assert [picture.pixmap.size().toTuple() for picture in pictures] == [(600, 240)] * 5
    empty_window.click_widget(page.example_grid.cards[1])
    assert "Two women" in empty_window.window.windowTitle()
    assert empty_window.result.talker_count == 2
    assert not empty_window.document.is_modified


@pytest.mark.parametrize("key", ["Space", "Return"])
def test_tab_visits_every_control_and_key_opens_example(empty_window, mixture_path, key):
    page = restart_with_recent_files(empty_window, mixture_path)
    first_control, *other_buttons = page.buttons.values()
    controls = (*page.recent_buttons, *other_buttons, *page.example_grid.cards)
    assert first_control.hasFocus()
    for control in controls:
        corner_without_focus = control.grab().toImage().copy(0, 0, 8, 8)
        empty_window.press_keys("Tab")
        assert control.hasFocus()
        assert control.grab().toImage().copy(0, 0, 8, 8) != corner_without_focus
    empty_window.press_keys(key)
    assert empty_window.result.recording.name == controls[-1].accessibleName()


def test_buttons_trigger_their_actions(empty_window):
    driver, buttons = empty_window, get_page(empty_window).buttons
    driver.dialog_responses.append("")
    driver.click_widget(buttons["open"])
    assert "Recordings and projects" in driver.name_filters
    driver.click_widget(buttons["mix"])
    driver.click_widget(driver.window.findChild(MixDialog).cancel_button)
    driver.click_widget(buttons["tour"])
    assert driver.workspace.tour_panel.isVisible()


def test_recent_file_opens_and_missing_one_is_explained(empty_window, mixture_path, tmp_path):
    page = restart_with_recent_files(empty_window, tmp_path / "<b>a&b.wav", mixture_path)
    labels = page.recent_buttons[0].findChildren(QLabel)
    assert [label.text() for label in labels] == ["<b>a&b.wav", str(tmp_path)]
    assert "&lt;b&gt;a&amp;b.wav" in labels[0].toolTip()
    empty_window.click_widget(page.recent_buttons[0])
    assert f"<b>a&b.wav is no longer in {tmp_path}" in empty_window.notice_text
    empty_window.click_widget(page.recent_buttons[1])
    assert (empty_window.result.recording.name, empty_window.notice_text) == ("mixture.wav", "")


def test_drop_target_is_highlighted_during_drag_and_opens_file(empty_window, mixture_path):
    target, window = get_page(empty_window).drop_target, empty_window.window
    point, data = QPointF(target.mapTo(window, QPoint(20, 20))), QMimeData()

    def send_drag_events(*event_classes):
        for event_class in event_classes:
            event = event_class(point, Qt.DropAction.CopyAction, data, LEFT_BUTTON, NO_MODIFIER)
            QApplication.sendEvent(window.windowHandle(), event)

    data.setText("not a file")
    send_drag_events(QDragEnterEvent)
    assert not target.is_highlighted
    data.setUrls([QUrl.fromLocalFile(mixture_path)])
    send_drag_events(QDragEnterEvent)
    assert target.is_highlighted
    QApplication.sendEvent(window.windowHandle(), QDragLeaveEvent())
    assert not target.is_highlighted
    send_drag_events(QDragEnterEvent, QDragMoveEvent, QDropEvent)
    empty_window.wait_until_idle()
    assert not target.is_highlighted
    assert empty_window.result.recording.name == "mixture.wav"


@pytest.mark.parametrize("keys", ["", "F11"])
def test_page_needs_no_horizontal_scrolling_in_small_window(empty_window, tmp_path, keys):
    page = restart_with_recent_files(empty_window, tmp_path / ("long name " * 20))
    empty_window.press_keys(keys)
    empty_window.window.resize(960, 510)
    empty_window.wait_until_idle()
    assert page.width() <= page.parentWidget().width() <= 960
