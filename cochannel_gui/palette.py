"""The colors of all plots. Each hue has one meaning, in the light and in the dark theme.

Warm hues are the first talker and blue ones the second. Green is sound that belongs to neither,
and purple and lime are errors. The selection has no hue: it is drawn in the color of the text.
"""

# Each pair is the light theme's color and the dark theme's.
BACKGROUND_COLORS = ("#FFFFFF", "#15171A")
TEXT_COLORS = ("#1B1E23", "#E6E8EB")
TALKER_COLORS = ("#EE8500", "#2F8FEA")
# Three shades for each talker's streams. They differ in lightness, which color blindness spares.
TALKER_SHADES = ((TALKER_COLORS[0], "#BF3F0C", "#F2C926"), (TALKER_COLORS[1], "#3F46D0", "#72D0F7"))
UNVOICED_COLORS = ("#7A5248", "#5F6490")  # each talker's unvoiced segments
# A stronger green would match a talker's hue in one form of color blindness or another.
UNGROUPED_SHADES = ("#8DA381", "#375238", "#B6DBA3")
UNGROUPED_COLOR = UNGROUPED_SHADES[0]
BOTH_MASKS_COLOR = UNGROUPED_SHADES[0]  # units in the ideal masks of both talkers
NEUTRAL_COLOR = "#757575"  # discarded streams, and curves that are no talker's
ERROR_COLOR = "#B52BC4"  # a wrong or doubtful talker, or two pitches in one talker
MASK_ERROR_COLOR = "#B4D312"
# For print. Luminance alone would give both talkers the same gray.
GRAY_BY_COLOR = {
    **dict(zip(TALKER_SHADES[0], ("#404040", "#2A2A2A", "#565656"), strict=True)),
    **dict(zip(TALKER_SHADES[1], ("#B0B0B0", "#9E9E9E", "#C2C2C2"), strict=True)),
    **dict(zip(UNVOICED_COLORS, ("#707070", "#DADADA"), strict=True)),
    **dict(zip(UNGROUPED_SHADES, ("#888888", "#505050", "#C8C8C8"), strict=True)),
    NEUTRAL_COLOR: "#D0D0D0",
    ERROR_COLOR: "#101010",
    MASK_ERROR_COLOR: "#808080",
}
