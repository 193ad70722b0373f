from cochannel_gui.evaluation.metrics import compute_si_sdr
from tests.media import encode_tracks


def test_track_menu_reopens_file_with_chosen_track(empty_window, tmp_path, example_sources):
    first, second = example_sources["easy"]
    (tmp_path / "a.mkv").write_bytes(encode_tracks("matroska", "flac", [first, second], 16000))
    empty_window.open_file(tmp_path / "a.mkv")
    assert "2 audio tracks" in empty_window.notice_text
    assert "Found one talker" in empty_window.notice_text
    for text, expected in (("Track 2 (Microphone 2)", second), ("All, mixed", first + second)):
        menu, actions = empty_window.open_submenu("Use one track")
        empty_window.click_menu_entry(menu, actions[text])
        assert compute_si_sdr(expected, empty_window.result.recording.samples) > 30
