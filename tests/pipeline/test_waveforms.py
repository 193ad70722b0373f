from itertools import pairwise

import numpy as np
import pytest
import soxr

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.mixdown import array_to_recording
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.pipeline.waveforms import render_talkers
from cochannel_gui.settings import Settings, Stage


@pytest.mark.parametrize("rate", [16000, 22050])
def test_blockwise_render_matches_full_render(conversation, rate):
    ground_truth, separation = conversation
    if rate != 16000:
        samples = soxr.resample(ground_truth.recording.samples, 16000, rate)
        separation = separate_recording(array_to_recording(samples, rate), Settings())
    section_boundary = separation.sections[1].start * rate // FRAME_RATE
    boundaries = [section_boundary + offset for offset in (-9000, -1234, 0, 1, 7777)]
    blocks = [
        render_talkers(separation, Stage.REFINED, start, stop)
        for start, stop in pairwise(boundaries)
    ]
    expected = render_talkers(separation, Stage.REFINED, boundaries[0], boundaries[-1])
    np.testing.assert_allclose(np.hstack(blocks), expected, atol=2e-4)
