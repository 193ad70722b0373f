import numpy as np
import soundfile

from cochannel_gui.ui.timeline.stream_painter import StreamPainter


def test_contours_are_drawn_for_whole_30_second_file(
    empty_window, tmp_path, example_sources, monkeypatch
):
    sample_count = 30 * 16000 + 1
    samples = np.pad(sum(example_sources["easy"]), (0, sample_count))[:sample_count]
    soundfile.write(tmp_path / "a.wav", samples, 16000)
    empty_window.open_file(tmp_path / "a.wav")
    drawn_indices = set()
    monkeypatch.setattr(
        StreamPainter, "_draw_contours", lambda self, index, *_: drawn_indices.add(index)
    )
    empty_window.press_keys("F")
    assert drawn_indices == set(range(len(empty_window.result.sections)))
