import numpy as np
import soundfile
import soxr

from cochannel_gui.evaluation.metrics import compute_si_sdr
from cochannel_gui.ui.services import tasks
from cochannel_gui.ui.services.tasks import Task, TaskKey, pause_workers
from tests.ui.driver import TIMEOUT_SECONDS


def test_playback_is_resampled_and_limited_in_level(empty_window, tmp_path, example_sources):
    mixture = sum(example_sources["easy"])
    soundfile.write(tmp_path / "loud.wav", mixture * 32768, 16000, "FLOAT")
    empty_window.audio_backend.sample_rate = 48000
    empty_window.open_file(tmp_path / "loud.wav")
    output = empty_window.capture_playback("0")
    assert 0.05 < abs(output).max() < 0.8
    assert compute_si_sdr(soxr.resample(mixture, 16000, 48000), output) > 25


def test_playback_flushes_device_buffer(example_window):
    backend = example_window.audio_backend
    example_window.click_item(example_window.find_loud_stream())
    expected = example_window.capture_output("H")
    backend.latency_seconds = 0.15
    # A device with this latency drops the contents of its buffer when it is stopped.
    output = example_window.capture_output("H")[: -round(0.15 * backend.sample_rate)]
    assert np.array_equal(np.trim_zeros(output), np.trim_zeros(expected))


def test_pause_workers_blocks_tasks_except_playback(example_window, monkeypatch):
    driver, results = example_window, []
    monkeypatch.setattr(tasks, "_MAX_PAUSE_SECONDS", TIMEOUT_SECONDS)
    with pause_workers():
        driver.tasks.start(TaskKey.SWEEP, Task.check_cancelled, results.append)
        driver.press_keys("Space", wait=False)
        driver.wait_until_playback_ends()
        assert driver.audio_backend.output_blocks
        assert not results
    driver.wait_until(lambda: results)
