import numpy as np
import pytest
import soundfile
import soxr

from cochannel_gui.pipeline.waveforms import render_talkers
from cochannel_gui.settings import Stage
from cochannel_gui.ui.dialogs.questions import Button
from tests.ui.modal_dialogs import (
    choose_item,
    click_button,
    export_audio,
    press_dialog_keys,
    run_modal_dialog,
)


def assert_selection_exported(driver, path):
    start, stop = (round(seconds * 16000) for seconds in driver.selection.time_range)
    expected = render_talkers(driver.result, Stage.UNVOICED, start, stop)
    assert soundfile.info(path).format == "FLAC"
    assert np.allclose(soundfile.read(path)[0].T, expected, atol=2**-15)


def test_mouse_alone_exports_selection_as_stereo_flac(example_window, tmp_path):
    driver = example_window
    driver.document.set_talker_names(("Ana", "<b>B/en"))
    driver.select_time(0.5, 1.5)
    file_name = "A woman and a man-Ana-_b_B_en.flac"

    def interact(dialog):
        click_button(dialog.selection_button)
        choose_item(dialog.stage_box, "With unvoiced")
        choose_item(dialog.format_box, "FLAC")
        choose_item(dialog.channels_box, "One stereo")
        driver.dialog_responses.append(tmp_path)
        click_button(dialog.directory_field.browse_button)
        texts = [label.text() for label in dialog.file_labels]
        assert texts == [file_name, "Left: Ana. Right: <b>B/en."]
        click_button(dialog.accept_button)

    run_modal_dialog(driver, "export_talkers", interact)
    assert_selection_exported(driver, tmp_path / file_name)
    assert (driver.view.stage, driver.notice_text) == (Stage.REFINED, "")


def test_keyboard_alone_exports_into_new_directory_and_format_is_kept(example_window, tmp_path):
    driver = example_window
    driver.select_time(0.5, 1.5)

    def interact(dialog):
        press_dialog_keys("Down Tab Up Tab End Tab Down Tab")
        assert dialog.directory_field.line_edit.hasFocus()
        driver.type_text(dialog.directory_field.line_edit, str(tmp_path / "new"))
        press_dialog_keys("Tab Tab X Return")

    def check_defaults(dialog):
        assert dialog.paths == [tmp_path / "new" / "A woman and a man-talker1-talker2.flac"]
        press_dialog_keys("Esc")
        assert not dialog.isVisible()

    run_modal_dialog(driver, "export_talkers", interact)
    assert_selection_exported(driver, tmp_path / "new" / "x-talker1-talker2.flac")
    run_modal_dialog(driver, "export_talkers", check_defaults)
    assert len(list((tmp_path / "new").iterdir())) == 1


def test_existing_file_is_replaced_only_after_confirmation(example_window, tmp_path):
    driver, path = example_window, tmp_path / "out-talker2.wav"
    path.write_text("original")

    def decline_overwrite(dialog):
        driver.dialog_responses += [Button.No, Button.Yes]
        click_button(dialog.accept_button)
        assert dialog.isVisible() and path.read_text() == "original"

    export_audio(driver, tmp_path / "out", decline_overwrite)
    assert len(driver.questions) == 2 and "out-talker2.wav" in driver.questions[0]
    assert soundfile.info(path).subtype == "FLOAT"


def test_attenuation_is_reported(empty_window, tmp_path, example_sources):
    mixture = sum(example_sources["easy"])
    soundfile.write(tmp_path / "in.wav", 4 * mixture / abs(mixture).max(), 16000, "FLOAT")
    empty_window.open_file(tmp_path / "in.wav")
    export_audio(
        empty_window, tmp_path / "out", lambda dialog: choose_item(dialog.format_box, "WAV, 16")
    )
    result = empty_window.result
    peak = abs(render_talkers(result, Stage.REFINED, 0, len(mixture))).max()
    reported_db = float(empty_window.notice_text.split("turned down by ")[1].split()[0])
    assert reported_db == pytest.approx(20 * np.log10(peak), abs=0.01)


def test_invalid_entries_disable_export(empty_window, tmp_path, example_sources):
    driver, path = empty_window, tmp_path / "in.wav"
    soundfile.write(path, soxr.resample(sum(example_sources["easy"]), 16000, 96001), 96001)
    driver.open_file(path)

    def interact(dialog):
        def assert_refused(text):
            press_dialog_keys("Return")
            assert text in dialog.message_label.text()
            assert dialog.isVisible() and not dialog.accept_button.isEnabled()

        assert not dialog.selection_button.isEnabled()
        driver.type_text(dialog.stem_field, " ")
        assert_refused("Type a name")
        driver.type_text(dialog.directory_field.line_edit, str(path / "sub"))
        assert_refused("names a file")
        choose_item(dialog.format_box, "FLAC")
        dialog.activateWindow()
        driver.wait_until(dialog.isActiveWindow)
        assert_refused("FLAC cannot store a sample rate of 96001 Hz")
        click_button(dialog.cancel_button)
        assert not dialog.isVisible()

    run_modal_dialog(driver, "export_talkers", interact)
