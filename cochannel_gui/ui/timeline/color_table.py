"""Images hold 16 bits for each unit: its level, a color index, and two bits for outlines.

A table converts them to RGB, so a new theme or contrast renders no image again.
"""

from enum import Enum
from functools import lru_cache

import numpy as np

from cochannel_gui.palette import BACKGROUND_COLORS, GRAY_BY_COLOR, TEXT_COLORS
from cochannel_gui.utils.arrays import Floats, Ints

LEVEL_COUNT = 256
COLOR_COUNT = 16
FILL_BITS = LEVEL_COUNT * COLOR_COUNT - 1
LEFT_EDGE_BIT, LOWER_EDGE_BIT = 1 << 12, 1 << 13
FULL_LEVEL = 196  # which is 0 dB on the legend's scale
LEVELS_PER_DECIBEL = 2
_MIN_GRAYSCALE_INTENSITY = 0.25


class ColorScheme(Enum):
    """A title, and the colors of the lanes' background, of text and of the mixture's waveform."""

    LIGHT = "Light", BACKGROUND_COLORS[0], TEXT_COLORS[0], "#46505E"
    DARK = "Dark", BACKGROUND_COLORS[1], TEXT_COLORS[1], "#B8C0CC"
    GRAYSCALE = "Greyscale", "#FFFFFF", "#000000", "#505050"

    def __init__(self, title: str, background: str, foreground: str, waveform: str) -> None:
        self.title, self.background = title, background
        self.foreground, self.waveform = foreground, waveform

    def convert_color(self, color: str) -> str:
        """Return how a color of the palette appears in this scheme."""
        return GRAY_BY_COLOR[color] if self == ColorScheme.GRAYSCALE else color


def encode_image(color_indices: Ints, levels: Ints, regions: Ints | None) -> Ints:
    """Return uint16 pixels (frames, channels), outlined where the values of `regions` change."""
    high_bytes = color_indices.astype(np.uint8)
    if regions is not None:
        high_bytes[1:] |= (regions[1:] != regions[:-1]).view(np.uint8) * (LEFT_EDGE_BIT >> 8)
        is_edge = regions[:, 1:] != regions[:, :-1]
        high_bytes[:, 1:] |= is_edge.view(np.uint8) * (LOWER_EDGE_BIT >> 8)
    return np.asarray(high_bytes * np.uint16(LEVEL_COUNT) + levels)


def _parse_color(color: str) -> Floats:
    return np.array(list(bytes.fromhex(color[1:])), float)


def _blend(first: Floats, second: Floats, fraction: Floats) -> Floats:
    return np.asarray(first + (second - first) * fraction.clip(0, 1))


@lru_cache(maxsize=32)
def build_color_table(
    colors: tuple[str, ...], scheme: ColorScheme, dynamic_range: int, is_emphasized: bool = False
) -> Ints:
    """Return uint32 0xAARRGGBB for each pixel value. Color 0 is gray, and n is `colors[n - 1]`.

    `dynamic_range` is in dB. With `is_emphasized`, colors and outlines show even in quiet units.
    """
    background, foreground = _parse_color(scheme.background), _parse_color(scheme.foreground)
    level_range = FULL_LEVEL - LEVELS_PER_DECIBEL * dynamic_range, FULL_LEVEL
    intensity = np.interp(np.arange(LEVEL_COUNT), level_range, (0, 1))[:, None]
    gray_opacity, highlight = 0.75 * intensity**1.4, 0.9 * (intensity - 0.72)
    # Among several colors, even a silent unit shows whose it is.
    opacity = 0.7 + intensity / 2 if is_emphasized else 1.4 * intensity + 0.08 * (len(colors) > 1)
    outline_opacity = 0.8 + 0.2 * intensity if is_emphasized else 0.1 + 0.75 * intensity
    if scheme == ColorScheme.GRAYSCALE and colors:  # lightness can show a color or a level
        gray_opacity, highlight = 0.1 * gray_opacity, 0 * highlight
        opacity = outline_opacity = 1.0 * (is_emphasized | (intensity > _MIN_GRAYSCALE_INTENSITY))
    fills = np.zeros((COLOR_COUNT, LEVEL_COUNT, 3))
    fills[0] = _blend(background, foreground, gray_opacity)
    for index, color in enumerate(map(scheme.convert_color, colors), 1):
        fills[index] = _blend(
            _blend(background, _parse_color(color), opacity), foreground, highlight
        )
    outlines = _blend(fills, foreground, outline_opacity)
    table = np.stack([fills, outlines, outlines, outlines]).reshape(-1, 3).round().astype(np.uint32)
    return np.asarray(0xFF000000 + table @ [0x10000, 0x100, 1], np.uint32)
