from itertools import combinations, product

import numpy as np
import pytest
from coloraide import Color

from cochannel_gui.palette import TALKER_SHADES, UNGROUPED_SHADES
from cochannel_gui.ui.timeline.color_table import (
    FULL_LEVEL,
    LEFT_EDGE_BIT,
    LEVEL_COUNT,
    LOWER_EDGE_BIT,
    ColorScheme,
    build_color_table,
    encode_image,
)
from cochannel_gui.ui.timeline.layers import LAYER_SPECS

VISION_FILTERS = (None, "protan", "deutan", "tritan")
SPEECH_LEVEL = FULL_LEVEL - 30  # 15 dB below a loud vowel
THEMES = (ColorScheme.LIGHT, ColorScheme.DARK)


def render_color(color, scheme, colors, is_emphasized=False):
    table = build_color_table(colors, scheme, 50, is_emphasized)
    return f"#{table[(colors.index(color) + 1) * LEVEL_COUNT + SPEECH_LEVEL] & 0xFFFFFF:06x}"


def compute_min_distance(color_pairs):
    """Return the least CIEDE2000 distance, with normal vision and with each dichromacy."""

    def simulate_vision(color, name):
        return Color(color).filter(name).clip() if name else Color(color)

    return min(
        simulate_vision(first, name).delta_e(simulate_vision(second, name), method="2000")
        for (first, second), name in product(color_pairs, VISION_FILTERS)
    )


@pytest.mark.parametrize("scheme", THEMES)
@pytest.mark.parametrize("spec", LAYER_SPECS.values(), ids=LAYER_SPECS)
def test_legend_colors_are_distinct_with_color_blindness(spec, scheme):
    colors = [color for entry in spec.legend + spec.segment_legend for color in entry.colors]
    assert colors
    if spec.colors:
        colors = [render_color(color, scheme, spec.colors, spec.is_emphasized) for color in colors]
    assert compute_min_distance(combinations([*colors, scheme.background], 2)) >= 10


def test_talkers_differ_far_more_than_shades_do():
    assert compute_min_distance(product(*TALKER_SHADES)) >= 40
    assert compute_min_distance(product(sum(TALKER_SHADES, ()), UNGROUPED_SHADES)) >= 10


def test_grayscale_keeps_talkers_apart():
    colors = sum(TALKER_SHADES, ())
    grays = [[render_color(c, ColorScheme.GRAYSCALE, colors) for c in s] for s in TALKER_SHADES]
    assert all(Color(gray).is_achromatic() for shades in grays for gray in shades)
    assert compute_min_distance(product(*grays)) >= 20


def test_edges_lie_between_regions_of_one_color():
    regions = np.array([[1, 1, 2], [1, 2, 2]])
    pixels = encode_image(np.ones_like(regions), np.zeros(regions.shape, np.uint8), regions)
    assert (pixels & LEFT_EDGE_BIT > 0).tolist() == [[0, 0, 0], [0, 1, 0]]
    assert (pixels & LOWER_EDGE_BIT > 0).tolist() == [[0, 0, 1], [0, 1, 0]]
