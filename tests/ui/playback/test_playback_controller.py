import numpy as np
import pytest
import soundfile
import soxr

from cochannel_gui.evaluation.metrics import compute_si_sdr
from cochannel_gui.settings import Stage
from cochannel_gui.ui.models.view_state import PlaybackSource
from tests.separation_helpers import render_all_samples
from tests.ui.driver import TIMEOUT_SECONDS


def test_playback_matches_chosen_talker_and_stage(example_window):
    for _ in Stage:
        example_window.press_keys("V")
        waveforms = render_all_samples(example_window.result, example_window.view.stage)
        for key, expected in zip("12", waveforms, strict=True):
            assert compute_si_sdr(expected, example_window.capture_playback(key)) > 35


def test_source_change_preserves_position(example_window):
    driver, backend = example_window, example_window.audio_backend
    source_changed = backend.gate_output(10, TIMEOUT_SECONDS)
    driver.press_keys("Space", wait=False)
    driver.wait_until(lambda: len(backend.output_blocks) > 10)
    driver.press_keys("2", wait=False)
    source_changed.set()
    driver.wait_until_playback_ends()
    output, mixture = backend.output_samples, driver.result.recording.samples
    assert len(output) == len(mixture)
    assert compute_si_sdr(mixture[:3000], output[:3000]) > 25
    assert compute_si_sdr(render_all_samples(driver.result)[1, -12000:], output[-12000:]) > 25


@pytest.mark.inspect
def test_playback_reflects_edit_and_undo(example_window):
    initial_samples = example_window.capture_playback("1")
    example_window.click_item(example_window.find_loud_stream())
    example_window.press_keys("X")
    assert compute_si_sdr(initial_samples, example_window.capture_playback("1")) < 15
    example_window.press_keys("Ctrl+Z")
    assert np.array_equal(example_window.capture_playback("1"), initial_samples)


@pytest.mark.inspect
def test_loop_stays_within_selected_time(example_window):
    driver, backend = example_window, example_window.audio_backend
    driver.select_time(0.5, 1.5)
    (start, end), player, positions = driver.selection.time_range, driver.context.player, []

    def sample_positions(block_count):
        final_count = len(backend.output_blocks) + block_count

        def append_position():
            positions.append(player.position_seconds)
            return len(backend.output_blocks) > final_count

        driver.wait_until(append_position)

    driver.press_keys("L Space")
    for key in "1201":
        driver.press_keys(key)
        sample_positions(30)
    assert start - 1e-3 <= min(positions) < max(positions) <= end + 1e-3
    assert (np.diff(positions) < 0).any()
    driver.press_keys("Esc")
    assert (player.is_playing, driver.selection.time_range) == (False, (start, end))


def test_stereo_plays_one_talker_in_each_channel(example_window):
    expected = [example_window.capture_playback(key) for key in "12"]
    assert np.array_equal(*example_window.audio_backend.output_channels)
    example_window.capture_playback("3")
    assert np.array_equal(example_window.audio_backend.output_channels, expected)


def test_stereo_on_mono_device_plays_sum(example_window):
    expected = example_window.capture_playback("0")
    example_window.audio_backend.output_channel_count = 1
    for key in "03":
        assert np.allclose(example_window.capture_playback(key), expected, atol=1e-5)


@pytest.mark.parametrize("is_reversed", [False, True])
def test_clean_sources_match_talkers_in_order_rate_and_level(
    empty_window, tmp_path, example_sources, is_reversed
):
    driver, sources = empty_window, example_sources["easy"]
    soundfile.write(tmp_path / "mix.wav", soxr.resample(sum(sources), 16000, 44100), 44100)
    paths = [tmp_path / "a.wav", tmp_path / "b.wav"]
    for path, source in zip(paths, sources, strict=True):
        soundfile.write(path, source / 10, 16000, "FLOAT")
    driver.open_file(tmp_path / "mix.wav")
    assert not driver.context.actions["clean_sources"].isEnabled()
    estimates = [driver.capture_playback(key) for key in "12"]
    driver.trigger_action("sources", paths[::-1] if is_reversed else paths)
    driver.capture_playback("4 3")
    for estimate, output in zip(estimates, driver.audio_backend.output_channels, strict=True):
        assert max(compute_si_sdr(source, output[: len(source)]) for source in sources) > 25
        assert 5 < compute_si_sdr(output, estimate) < 25
        assert output.std() == pytest.approx(estimate.std(), rel=0.15)
    assert np.array_equal(driver.capture_playback("4 1"), estimates[0])


@pytest.mark.teach
def test_exercise_disables_stereo_and_clean_sources(example_window):
    example_window.press_keys("3 4 F3 3 4")
    assert example_window.view.playback_source == PlaybackSource.MIXTURE
    assert not example_window.context.playback.uses_clean_sources()
    assert not example_window.context.actions["clean_sources"].isEnabled()
