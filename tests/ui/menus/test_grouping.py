import numpy as np
import pytest

from cochannel_gui.settings import Stage


def capture_panel_state(driver):
    workspace, model = driver.workspace, driver.workspace.item_table.model()
    cells = [
        [model.index(row, column).data() for column in range(8)] for row in range(model.rowCount())
    ]
    return (
        [label.text() for label in workspace.talkers_panel.score_labels],
        cells,
        workspace.search_panel.best_curve.getData()[1].tolist(),
        driver.get_setting_control("lam").value(),
    )


@pytest.mark.inspect
def test_show_reference_plays_reference_result(example_window):
    reference_samples = example_window.capture_playback("1")
    example_window.click_item(example_window.find_loud_stream())
    example_window.press_keys("A X")
    assert not np.array_equal(example_window.capture_playback("1"), reference_samples)
    assert np.array_equal(example_window.capture_playback("B"), reference_samples)


def test_show_reference_updates_every_panel(example_window):
    driver, reference_state = example_window, capture_panel_state(example_window)
    driver.press_keys("A")
    driver.enter_setting("lam", 0.8)
    driver.click_item(driver.find_loud_stream())
    driver.press_keys("Ctrl+Up X")
    edited_state, edited_result = capture_panel_state(driver), driver.result
    assert all(a != b for a, b in zip(reference_state, edited_state, strict=True))
    driver.press_keys("B X G")
    assert capture_panel_state(driver) == reference_state
    assert driver.result is edited_result and not driver.get_setting_control("lam").isEnabled()
    driver.press_keys("B")
    assert capture_panel_state(driver) == edited_state
    driver.press_keys("B Ctrl+Z")
    assert not driver.document.is_showing_reference


def test_stage_follows_preset_through_undo_lessons_and_opening(example_window, tmp_path):
    driver, view, path = example_window, example_window.context.view, tmp_path / "a.cochannel"
    driver.trigger_action("preset_published")
    driver.press_keys("Ctrl+Z")
    assert view.stage == Stage.REFINED
    driver.press_keys("Ctrl+Y")
    assert view.stage == Stage.UNVOICED
    driver.trigger_action("save", path)
    driver.press_keys("F2")
    driver.workspace.tour_panel.exit_button.click()
    assert view.stage == Stage.UNVOICED
    driver.trigger_action("example_same-sex")
    assert view.stage == Stage.REFINED
    driver.trigger_action("open", path)
    assert view.stage == Stage.UNVOICED
