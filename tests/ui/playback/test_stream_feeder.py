from types import SimpleNamespace

import numpy as np
import pytest

from cochannel_gui.core.recording import Recording
from cochannel_gui.ui.playback.block_reader import Playback, PlaybackOptions
from cochannel_gui.ui.playback.stream_feeder import compute_playback_gain, feed_stream

SAMPLE_RATE = 16000


def create_tone(hertz, seconds, sample_rate=SAMPLE_RATE):
    phases = 2 * np.pi * hertz * np.arange(round(seconds * sample_rate)) / sample_rate
    return np.sin(phases).astype(np.float32)


def create_playback(samples, sample_rate=SAMPLE_RATE, sample_range=None, **options):
    start, stop = sample_range or (0, len(samples))
    return Playback(
        Recording(samples, sample_rate),
        start,
        stop,
        lambda start, stop: samples[start:stop],
        PlaybackOptions(**options),
        start / sample_rate,
    )


def run_feeder(playback, option_changes=None, latency_seconds=0):
    """Return the first channel's blocks, and the position after each.

    `option_changes` maps a count of written blocks to the options that change at that point.
    """
    blocks, positions = [], []

    def write_block(block):
        positions.append(playback.position_seconds)
        blocks.append(block[:, 0])
        playback.options = playback.options._replace(**(option_changes or {}).get(len(blocks), {}))

    stream = SimpleNamespace(
        samplerate=playback.recording.sample_rate,
        channels=2,
        latency=latency_seconds,
        write=write_block,
        stop=lambda: None,
    )
    feed_stream(stream, playback, lambda: None)
    return blocks, np.array([*positions[1:], playback.position_seconds])


def render_output(playback, option_changes=None):
    return np.concatenate(run_feeder(playback, option_changes)[0])


def find_peak_frequency(samples, sample_rate=SAMPLE_RATE):
    """In Hz, with a resolution of 1 Hz."""
    return abs(np.fft.rfft(samples * np.hanning(len(samples)), 4 * sample_rate)).argmax() // 4


def test_normal_speed_bypasses_tempo_filter():
    playback = create_playback(create_tone(200, 1))
    expected = playback.recording.samples * np.float32(compute_playback_gain(playback.recording))
    output = render_output(playback)
    assert len(output) == len(expected)
    assert np.array_equal(output[100:-100], expected[100:-100])


@pytest.mark.parametrize("sample_rate", [8000, 44100])
@pytest.mark.parametrize("speed", [0.5, 0.9, 1.5])
def test_speed_scales_duration_and_keeps_pitch_level_and_tail(speed, sample_rate):
    tones = (create_tone(200, 1.45, sample_rate), create_tone(1000, 0.05, sample_rate))
    playback = create_playback(np.concatenate(tones), sample_rate, speed=speed)
    output = np.trim_zeros(render_output(playback).round(3))
    assert len(output) / sample_rate == pytest.approx(1.5 / speed, abs=0.03)
    assert find_peak_frequency(output, sample_rate) == pytest.approx(200, abs=2)
    tail = output[-sample_rate // 50 :]
    assert find_peak_frequency(tail, sample_rate) == pytest.approx(1000, abs=30)
    assert output.std() == pytest.approx(0.08, rel=0.05)


def test_playhead_matches_heard_audio_across_speed_changes():
    """The amplitude rises with time, so each block tells which part of the input it holds."""
    samples = create_tone(400, 4) * np.linspace(0, 4, 4 * SAMPLE_RATE, dtype=np.float32)
    playback, latency_seconds = create_playback(samples), 0.12
    changes = {20: {"speed": 0.5}, 50: {"speed": 1.5}, 110: {"speed": 1.0}}
    blocks, positions = run_feeder(playback, changes, latency_seconds)
    envelope = abs(np.concatenate(blocks)) / compute_playback_gain(playback.recording)
    heard_counts = np.cumsum(list(map(len, blocks))) - round(latency_seconds * SAMPLE_RATE)
    is_inside = (positions > 0.1) & (positions < 3.9)
    heard_seconds = [envelope[count - 40 : count].max() for count in heard_counts[is_inside]]
    # The cross-fades can cancel the tone briefly.
    assert np.percentile(abs(positions[is_inside] - heard_seconds), 95) < 0.04
    assert (np.diff(positions) >= 0).all()
    assert positions[-1] == pytest.approx(4, abs=1e-3)


def test_speed_change_adds_no_click():
    playback = create_playback(create_tone(130, 2))
    max_step = abs(np.diff(render_output(playback))).max()
    changes = {10: {"speed": 0.5}, 20: {"speed": 1.5}, 30: {"speed": 1.0}}
    assert abs(np.diff(render_output(playback, changes))).max() < 1.2 * max_step


@pytest.mark.parametrize("speed", [0.5, 1.0, 1.5])
def test_loop_plays_only_its_range(speed):
    samples = np.concatenate([create_tone(hertz, 0.5) for hertz in (3000, 200, 3000)])
    playback = create_playback(samples, sample_range=(8000, 16000), is_looping=True, speed=speed)
    blocks, positions = run_feeder(playback, {90: {"is_looping": False}}, latency_seconds=0.12)
    spectrum = abs(np.fft.rfft(output := np.concatenate(blocks))) ** 2
    assert (
        spectrum[np.fft.rfftfreq(len(output), 1 / SAMPLE_RATE) > 2000].sum() < 1e-6 * spectrum.sum()
    )
    assert 0.5 <= positions.min() < positions[-1] == pytest.approx(1, abs=1e-3)
    assert positions.max() < 1
    assert (np.diff(positions) < 0).sum() == 3


def test_gain_change_is_ramped():
    playback = create_playback(np.ones(SAMPLE_RATE, np.float32))
    output = render_output(playback, {10: {"gain": 2.0}, 30: {"gain": 0.0}})
    assert output[[1000, 8000, 15000]] == pytest.approx([0.08, 0.16, 0])
    assert abs(np.diff(output[100:])).max() < 1e-3


def test_excessive_gain_is_limited_without_flat_peaks():
    output = render_output(create_playback(create_tone(100, 1), gain=12))
    assert 0.95 < output.max() < 1
    assert np.diff(output[1000:1040]).all()
