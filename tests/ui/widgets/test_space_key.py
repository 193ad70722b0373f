from tests.ui.users import KeyboardUser


def test_space_presses_button_after_tab_and_plays_after_click(example_window):
    driver = example_window
    driver.press_keys("L F2")
    panel = driver.workspace.tour_panel
    KeyboardUser(driver).press_button(panel.next_button)
    assert panel.step_index == 1 and not driver.context.player.is_playing
    driver.timeline.setFocus()
    driver.click_widget(panel.next_button)
    driver.press_keys("Space")
    assert panel.step_index == 2 and driver.context.player.is_playing
