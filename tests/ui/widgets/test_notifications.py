def test_banner_follows_theme_and_closes_on_click(empty_window):
    driver, banner = empty_window, empty_window.window.notice_banner
    driver.context.notices.add_notice("<b>warning")
    for _ in range(2):
        driver.press_keys("Ctrl+D")
        background = banner.grab().toImage().pixelColor(banner.width() // 2, 1)
        text_color = banner.label.palette().color(banner.label.foregroundRole())
        assert abs(background.lightnessF() - text_color.lightnessF()) > 0.5
        assert background.hsvSaturationF() < 0.2
    assert driver.notice_text == "<b>warning"
    driver.click_widget(banner.close_button)
    assert (driver.notice_text, driver.context.notices.texts) == ("", [])


def test_closing_the_banner_leaves_the_focus_on_the_timeline(empty_window, mixture_path):
    driver = empty_window
    driver.open_file(mixture_path)
    driver.context.notices.add_notice("warning")
    driver.wait_until_idle()
    driver.click_widget(driver.window.notice_banner.close_button)
    assert driver.timeline.hasFocus()


def test_reset_all_leaves_the_focus_on_the_timeline(empty_window, mixture_path):
    driver = empty_window
    driver.open_file(mixture_path)
    driver.enter_setting("population", 40)
    driver.timeline.setFocus()
    driver.click_widget(driver.workspace.settings_panel.reset_button)
    assert driver.timeline.hasFocus()
