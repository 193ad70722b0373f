import sys

from cochannel_gui.ui.services.preferences import DeviceKind


def test_missing_portaudio_is_reported_and_editing_works(example_window, monkeypatch, tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.delitem(sys.modules, "sounddevice")
    monkeypatch.syspath_prepend(tmp_path)
    example_window.press_keys("Space")
    example_window.wait_until(lambda: "PortAudio" in example_window.notice_text)
    example_window.press_keys("N X")
    assert example_window.document.is_modified


def test_disconnected_device_and_invalid_sample_rate_are_reported(example_window, monkeypatch):
    driver, backend = example_window, example_window.audio_backend
    driver.press_keys("L Space")
    backend.is_disconnected = True
    driver.wait_until(lambda: "stopped working" in driver.notice_text)
    assert not driver.context.player.is_playing
    device = backend.query_devices(DeviceKind.OUTPUT) | {"default_samplerate": 123}
    monkeypatch.setattr(backend, "query_devices", lambda kind=None: device if kind else [])
    driver.press_keys("Space")
    driver.wait_until(lambda: "could be opened (Invalid sample rate)" in driver.notice_text)


def test_device_error_is_removed_by_next_playback(example_window):
    example_window.audio_backend.is_disconnected = True
    example_window.press_keys("Space")
    example_window.wait_until(lambda: "stopped working" in example_window.notice_text)
    example_window.audio_backend.is_disconnected = False
    assert example_window.capture_output("Space").any()
    assert not example_window.notice_text


def test_device_menu_lists_newly_connected_device(example_window):
    example_window.capture_output("Space")
    example_window.audio_backend.connected_names.append("Headset")
    menu, actions = example_window.open_submenu("Output device")
    menu.hide()
    assert list(actions) == ["System default", "Card", "Headset"]
