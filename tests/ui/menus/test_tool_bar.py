import pytest
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QToolBar, QToolButton

from cochannel_gui.settings import Stage
from cochannel_gui.ui.docking.arrangements import LayoutName
from cochannel_gui.ui.menus.tool_bar import ToolBar
from cochannel_gui.ui.models.view_state import PlaybackSource
from cochannel_gui.ui.panels.transport_controls import VolumeSlider
from cochannel_gui.ui.widgets.icons import get_icon
from cochannel_gui.ui.widgets.time_field import TimeField


def find_button(driver, action_name):
    (button,) = (
        button
        for tool_bar in driver.window.findChildren(ToolBar)
        for button in tool_bar.findChildren(QToolButton)
        if button.defaultAction() is driver.context.actions[action_name]
    )
    return button


def click_button(driver, action_name):
    driver.click_widget(button := find_button(driver, action_name))
    assert driver.window.focusWidget() is driver.timeline
    return button


def resize_window(driver, width):
    driver.window.resize(width, 700)
    driver.wait_until_idle()


def test_start_page_has_no_tool_bar(empty_window):
    assert not empty_window.window.findChildren(QToolBar)


def test_segments_choose_source_stage_and_layout(example_window):
    driver, view = example_window, example_window.view
    for prefix, values, get_value in (
        ("hear", PlaybackSource, lambda: view.playback_source),
        ("stage", Stage, lambda: view.stage),
        ("layout", LayoutName, lambda: driver.workspace.layout_name),
    ):
        for value in [*values, list(values)[-1]]:
            click_button(driver, f"{prefix}_{value}")
            checked = [v for v in values if find_button(driver, f"{prefix}_{v}").isChecked()]
            assert checked == [value] == [get_value()]


def test_toggle_buttons_change_state(example_window):
    context, view = example_window.context, example_window.view
    for name, get_state in (
        ("loop", lambda: view.is_looping),
        ("follow_playhead", lambda: view.follows_playhead),
        ("clean_sources", context.playback.uses_clean_sources),
        ("mute", lambda: context.playback_settings.is_muted),
        ("draw", lambda: view.is_drawing_pitch),
        ("unvoiced", lambda: view.shows_segments),
    ):
        initial_state = get_state()
        assert click_button(example_window, name).isChecked() == get_state() != initial_state
        example_window.press_keys(context.actions[name].shortcut().toString())
        assert get_state() == initial_state


def test_edit_and_zoom_buttons_run_their_commands(example_window):
    driver, full_duration = example_window, example_window.timeline.duration_seconds
    click_button(driver, "zoom_in")
    assert driver.timeline.duration_seconds < full_duration
    click_button(driver, "zoom_all")
    assert driver.timeline.duration_seconds == full_duration
    for name, expected in (
        ("next_uncertain", 0),
        ("move", 1),
        ("lock", 2),
        ("undo", 1),
        ("redo", 2),
    ):
        click_button(driver, name)
        assert driver.document.undo_stack.index() == expected
    click_button(driver, "start")
    assert driver.selection.cursor_seconds == 0


def test_button_click_commits_and_leaves_time_field(example_window):
    example_window.type_text(example_window.window.findChild(TimeField), "1")
    click_button(example_window, "loop")
    assert example_window.selection.cursor_seconds == 1


def test_play_and_run_icons_follow_state(example_window):
    driver, actions = example_window, example_window.context.actions

    def has_icon(action_name, icon_name):
        return actions[action_name].icon().cacheKey() == get_icon(icon_name).cacheKey()

    driver.press_keys("L")
    click_button(driver, "play")
    assert has_icon("play", "stop")
    click_button(driver, "play")
    driver.wait_until_playback_ends()
    assert has_icon("play", "play")
    driver.context.search_replay.set_replay_rate(1)
    driver.press_keys("G", wait=False)
    assert has_icon("search", "pause") and actions["search"].iconText() == "Pause"
    driver.press_keys("G")
    assert has_icon("search", "play") and actions["search"].iconText() == "Run"


def test_talker_names_are_literal_and_fit_1280_pixels(example_window):
    driver = example_window
    driver.document.set_talker_names(("R&D <b>", "W" * 80))
    first, second = (find_button(driver, f"hear_talker{number}") for number in (1, 2))
    assert (first.text(), first.defaultAction().text()) == ("R&&D <b>", "Hear R&&D <b>")
    assert first.shortcut().isEmpty()
    assert QTextDocumentFragment.fromHtml(first.toolTip()).toPlainText().split() == [
        "Hear",
        "R&D",
        "<b>",
        "(1)",
    ]
    assert second.text().endswith("…") and "W" * 80 in second.toolTip()
    driver.document.set_talker_names(("M" * 80, "W" * 80))
    resize_window(driver, 1280)
    tool_bars = driver.window.findChildren(ToolBar)
    assert not any(tool_bar.extension_button.isVisible() for tool_bar in tool_bars)


@pytest.mark.teach
def test_overflowing_controls_stay_reachable(example_window):
    driver = example_window
    driver.window.setAnimated(False)
    driver.press_keys("F11")
    resize_window(driver, 960)
    driver.press_keys("Ctrl+L")
    field = QApplication.focusWidget()
    assert isinstance(field, TimeField) and field.isVisible()
    driver.press_keys("Esc")
    assert not driver.window.findChild(ToolBar, "tools").extension_button.isChecked()
    driver.click_widget(driver.window.findChild(ToolBar, "transport").extension_button)
    assert driver.window.findChild(VolumeSlider).isVisible()
    click_button(driver, "stage_voiced")
    assert driver.view.stage == Stage.VOICED
