import numpy as np
import pytest

from cochannel_gui import separate
from cochannel_gui.core.mixdown import array_to_recording
from cochannel_gui.pipeline.analysis import AnalysisLevel
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.settings import FeatureKind, Settings, Stage
from tests.separation_helpers import render_all_samples


@pytest.mark.parametrize("stage", Stage)
@pytest.mark.parametrize("features", FeatureKind)
def test_required_analysis_level_matches_full_analysis(example_sources, stage, features):
    mixture = np.tile(sum(example_sources["same-sex"]), 3)
    recording = array_to_recording(mixture, 16000)
    full_separation = separate_recording(
        recording, Settings(features=features), AnalysisLevel.SEGMENTS, round_count=1
    )
    result = separate(mixture, 16000, stage=stage, features=features, rounds=1)
    assert np.allclose(result.talkers, render_all_samples(full_separation, stage), atol=1e-5)
