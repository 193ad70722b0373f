import pytest
import soundfile

from cochannel_gui.io.examples import list_examples
from cochannel_gui.ui.dialogs.mix_dialog import MixDialog
from cochannel_gui.ui.dialogs.questions import Button


def open_mix_dialog(driver):
    driver.press_keys("Ctrl+M")
    return driver.window.findChild(MixDialog)


def choose_voice_files(driver, dialog, paths):
    for button, path in zip(dialog.file_buttons, paths, strict=True):
        driver.dialog_responses.append(path)
        driver.click_widget(button)
        driver.wait_until(lambda: not dialog.tasks.running_tasks)


@pytest.mark.inspect
def test_two_files_are_mixed_and_scored(empty_window):
    dialog = open_mix_dialog(empty_window)
    choose_voice_files(empty_window, dialog, list_examples()[0].source_paths)
    empty_window.click_widget(dialog.accept_button)
    scores = empty_window.scores
    assert scores.actual.min() > 10
    expected_text = f"SI-SDRi {scores.actual[1]:.1f} dB, ideal {scores.ideal[1]:.1f}"
    assert empty_window.workspace.talkers_panel.score_labels[1].text() == expected_text


@pytest.mark.teach
def test_two_recorded_voices_are_mixed_and_separated(empty_window, example_sources):
    driver, backend = empty_window, empty_window.audio_backend
    dialog = open_mix_dialog(driver)
    for button, samples in zip(dialog.record_buttons, example_sources["easy"], strict=True):
        backend.input_samples = samples
        driver.click_widget(button)
        driver.wait_until(lambda: not len(backend.input_samples))
        if button is dialog.record_buttons[0]:
            driver.click_widget(button)
        else:
            backend.is_disconnected = True
        driver.wait_until(lambda: not dialog.tasks.running_tasks)
    assert "take so far is kept" in dialog.message_label.text()
    driver.click_widget(dialog.accept_button)
    assert driver.scores.actual.min() > 10
    assert driver.document.is_modified


def test_mix_dialog_keeps_voices_when_open_is_cancelled(example_window, tmp_path, example_sources):
    soundfile.write(tmp_path / "voice.wav", example_sources["easy"][0], 16000)
    example_window.press_keys("N K")
    dialog = open_mix_dialog(example_window)
    choose_voice_files(example_window, dialog, [tmp_path / "voice.wav"] * 2)
    example_window.dialog_responses.append(Button.Cancel)
    example_window.click_widget(dialog.accept_button)
    example_window.press_keys("Ctrl+M")
    example_window.click_widget(dialog.accept_button)
    assert example_window.result.recording.name == "voice + voice"
