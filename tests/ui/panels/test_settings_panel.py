from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from cochannel_gui.settings import PRESET_SETTINGS, Preset, Settings, Stage
from cochannel_gui.ui.models.view_state import PlaybackSource
from cochannel_gui.ui.panels.panel_id import PanelId
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER
from tests.ui.setting_sliders import move_handle, press_handle


def test_talkers_setting_overrides_detected_count(example_window):
    driver, initial_talkers = example_window, example_window.talker_indices
    QTest.keyClick(driver.get_setting_control("talkers"), Qt.Key.Key_End)
    driver.wait_until_idle()
    assert driver.result.talker_count_message == "Found one talker"
    assert abs(driver.capture_playback("2")).max() < 1e-4 < abs(driver.capture_playback("1")).max()
    driver.press_keys("Ctrl+Z")
    assert driver.talker_indices == initial_talkers


def test_drag_regroups_live_and_is_one_undo_step(penalty_sensitive_window):
    driver, undo_stack = penalty_sensitive_window, penalty_sensitive_window.document.undo_stack
    initial_result, initial_talkers = driver.result, driver.talker_indices
    initial_step_count = undo_stack.count()
    slider = press_handle(driver, "lam")
    for fraction in (0.5, 0.7, 1):
        move_handle(driver, slider, fraction)
    assert driver.get_setting_control("lam").value() == 1
    assert driver.talker_indices != initial_talkers
    QTest.mouseRelease(slider, LEFT_BUTTON)
    assert undo_stack.count() == initial_step_count + 1
    driver.press_keys("2 Ctrl+Z")
    assert driver.view.playback_source == PlaybackSource.TALKER_2
    assert driver.result is initial_result and slider.value() == 30
    driver.press_keys("Ctrl+Shift+Z")
    assert driver.result.settings.lam == 1


def test_save_during_drag_leaves_later_change_unsaved(example_window, project_path):
    driver = example_window
    slider = press_handle(driver, "b")
    move_handle(driver, slider, 0.5)
    driver.press_keys("Ctrl+S")
    assert not driver.document.is_modified
    move_handle(driver, slider, 1)
    QTest.mouseRelease(slider, LEFT_BUTTON)
    assert driver.document.is_modified and driver.result.settings.b == 100


@pytest.mark.parametrize(("keyword", "expected"), [("lam", 0.32), ("a", -0.25), ("b", 22)])
def test_each_arrow_key_is_an_undo_step(example_window, keyword, expected):
    driver = example_window
    driver.workspace.settings_panel.controls.sliders[keyword].setFocus()
    driver.press_keys("Right Right 1")
    assert getattr(driver.result.settings, keyword) == expected
    assert driver.document.undo_stack.count() == 2
    assert driver.view.playback_source == PlaybackSource.TALKER_1


def test_typed_value_beyond_slider_range_is_kept_until_defaults(example_window):
    driver, panel = example_window, example_window.workspace.settings_panel
    driver.enter_setting("b", 500)
    slider = panel.controls.sliders["b"]
    assert (driver.result.settings.b, slider.value()) == (500, slider.maximum())
    driver.enter_setting("seed", 3)
    driver.click_widget(panel.reset_button)
    assert driver.result.settings == Settings()


def get_preset_buttons(driver):
    return driver.workspace.settings_panel.preset_control.findChildren(QToolButton)


def list_checked_presets(driver):
    return [button.text() for button in get_preset_buttons(driver) if button.isChecked()]


def test_preset_is_one_undo_step_that_keeps_seed_and_sets_stage(example_window):
    driver, undo_stack = example_window, example_window.document.undo_stack
    default_button, published_button = get_preset_buttons(driver)
    driver.enter_setting("seed", 3)
    assert list_checked_presets(driver) == ["Default"]
    for _ in range(2):
        driver.click_widget(published_button)
        assert driver.result.settings == replace(PRESET_SETTINGS[Preset.PUBLISHED], seed=3)
        assert (driver.view.stage, undo_stack.count()) == (Stage.UNVOICED, 2)
        assert list_checked_presets(driver) == ["Published"]
    driver.enter_setting("lam", 0.6)
    assert list_checked_presets(driver) == []
    driver.click_widget(default_button)
    assert (driver.result.settings, driver.view.stage) == (Settings(seed=3), Stage.REFINED)
    driver.press_keys("Ctrl+Z Ctrl+Z")
    assert list_checked_presets(driver) == ["Published"]


def test_preset_of_reference_result_is_read_only(example_window):
    example_window.press_keys("A")
    example_window.trigger_action("preset_published")
    example_window.press_keys("B")
    assert list_checked_presets(example_window) == ["Default"]
    assert not any(button.isEnabled() for button in get_preset_buttons(example_window))


@pytest.mark.parametrize("keyword", ["local_search", "early_stop"])
def test_check_box_changes_setting_and_follows_undo(example_window, keyword):
    driver, box = example_window, example_window.get_setting_control(keyword)
    driver.wait_until_idle()
    QTest.mouseClick(box, LEFT_BUTTON, NO_MODIFIER, QPoint(6, box.height() // 2))
    driver.wait_until_idle()
    assert driver.result.settings == Settings(**{keyword: False})
    driver.press_keys("Ctrl+Z")
    assert box.isChecked() and driver.result.settings == Settings()


def test_wheel_changes_no_setting(example_window):
    controls = example_window.workspace.settings_panel.controls
    talkers_box = example_window.get_setting_control("talkers")
    for control in (*controls.sliders.values(), *controls.fields.values(), talkers_box):
        point, delta = QPointF(5, 5), QPoint(0, -120)
        buttons, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(point, point, QPoint(), delta, buttons, NO_MODIFIER, phase, False)
        QApplication.sendEvent(control, event)
    assert example_window.result.settings == Settings()


def test_more_settings_expand_into_view_and_collapse(example_window):
    driver, panel = example_window, example_window.workspace.settings_panel
    field = panel.controls.fields["mutation"]
    assert not field.isVisible()
    driver.click_widget(panel.more_button)
    viewport = driver.workspace.docks[PanelId.SETTINGS].scroll_area.viewport()
    assert viewport.rect().contains(field.mapTo(viewport, field.rect().center()))
    driver.click_widget(panel.more_button)
    assert not field.isVisible()
