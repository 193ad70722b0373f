import numpy as np
import pytest

from cochannel_gui import separate
from cochannel_gui.evaluation.metrics import compute_si_sdr_improvement
from tests.separation_helpers import render_all_samples


def synthesize_notes(pitches_hertz, sample_count):
    """Return harmonic tones of equal duration at 16 kHz, with an RMS of 1."""
    note_length = -(-sample_count // len(pitches_hertz))
    phase = 2 * np.pi * np.repeat(pitches_hertz, note_length).cumsum() / 16000
    tone = sum(np.sin(harmonic * phase[:sample_count]) / harmonic for harmonic in range(1, 12))
    return tone / tone.std()


@pytest.mark.parametrize("hum_hertz", [100, 120])
def test_hum_reduces_si_sdr_improvement_by_under_3_db(conversation, hum_hertz):
    ground_truth, separation = conversation
    mixture = ground_truth.recording.analysis_samples
    hum = synthesize_notes([hum_hertz], len(mixture)) * mixture.std() * 10 ** (-25 / 20)
    without_hum_db, with_hum_db = (
        compute_si_sdr_improvement(ground_truth.sources, mixture, outputs)
        for outputs in (render_all_samples(separation), separate(mixture + hum, 16000).talkers)
    )
    assert with_hum_db > without_hum_db - 3


def test_white_noise_has_no_talker():
    assert separate(np.random.default_rng(0).normal(size=80000), 16000).talker_count == 0


def test_melody_has_no_talker():
    melody = synthesize_notes([196, 262, 220, 330, 294, 247, 392, 262], 64000)
    assert separate(melody, 16000).talker_count == 0
