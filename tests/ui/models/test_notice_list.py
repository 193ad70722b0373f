import soundfile


def test_notices_accumulate_and_end_with_their_cause(empty_window, tmp_path, example_sources):
    driver, path = empty_window, tmp_path / "solo.wav"
    soundfile.write(path, example_sources["easy"][1], 16000)
    path.write_bytes(path.read_bytes()[:-999])
    driver.open_file(path)
    driver.open_file(tmp_path / "missing.wav")
    driver.press_keys("] Home S")
    substrings = ("cut short", "Found one talker", "missing.wav", "Put the cursor inside")
    assert [text in driver.notice_text for text in substrings] == [True, True, True, True]
    driver.press_keys("End")
    driver.get_setting_control("talkers").setFocus()
    driver.press_keys("Down")
    assert [text in driver.notice_text for text in substrings] == [True, False, True, False]
    driver.trigger_action("example_easy")
    assert not driver.notice_text
