import numpy as np

from cochannel_gui.auditory.gfcc import COEFFICIENT_COUNT
from cochannel_gui.core.section import create_placeholder_section
from cochannel_gui.edits.grouping_edits import toggle_discard
from cochannel_gui.edits.items import Item
from cochannel_gui.settings import FeatureKind
from tests.auditory.signals import compute_gfcc


def test_gfcc_and_its_statistics_match_each_stream_computed_alone(separation):
    section = toggle_discard(separation, [Item(0, 0)]).sections[0]
    expected = [
        compute_gfcc((section.energy * (section.stream_units == number))[stream.frame_slice])
        for number, stream in enumerate(section.streams, 1)
    ]
    actual = section.compute_features(FeatureKind.GFCC)
    for actual_rows, expected_rows in zip(actual, expected, strict=True):
        np.testing.assert_allclose(actual_rows, expected_rows, atol=1e-9)
    np.testing.assert_allclose(section.mean_gfcc, [r.mean(axis=0) for r in expected], atol=1e-9)
    active_rows = np.vstack(expected[1:])
    np.testing.assert_allclose(section.gfcc_second_moment, active_rows.T @ active_rows, atol=1e-7)


def test_section_without_streams_has_empty_gfcc():
    section = create_placeholder_section(0, 10)
    assert section.compute_features(FeatureKind.GFCC) == []
    assert section.mean_gfcc.shape == (0, COEFFICIENT_COUNT)
    assert not section.gfcc_second_moment.any()
