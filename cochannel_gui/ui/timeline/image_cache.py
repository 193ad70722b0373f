"""Keeps images of the whole recording, so that drawing any time range is only a slice."""

from collections.abc import Iterator

import numpy as np

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT
from cochannel_gui.ui.models.lane_state import TALKER_LANES, Lane
from cochannel_gui.ui.timeline.layers import render_layer_image, render_talker_levels
from cochannel_gui.ui.timeline.scene import Scene
from cochannel_gui.ui.timeline.section_tracker import SectionTracker


class ImageCache:
    """The pixels (frames, channels) of the chosen layer, and the talkers' levels (2, ...)."""

    def __init__(self, frame_count: int) -> None:
        self.layer_image = np.zeros((frame_count, CHANNEL_COUNT), np.uint16)
        self.talker_levels = np.zeros((2, frame_count, CHANNEL_COUNT), np.uint8)
        self._layer_tracker, self._talker_tracker = SectionTracker(), SectionTracker()

    def iter_updates(self, scene: Scene) -> Iterator[None]:
        """Render the outdated images of `scene`. Yields before each, so the caller can stop."""
        separation, options, indices = scene.separation, scene.options, scene.section_indices
        if Lane.COCHLEAGRAM in scene.lanes:
            for index in self._layer_tracker.iter_outdated(separation, options, indices):
                yield
                frames = separation.sections[index].frame_slice
                self.layer_image[frames] = render_layer_image(separation, index, options)
                self._layer_tracker.mark_rendered(separation, options, index)
        if not scene.lanes.isdisjoint(TALKER_LANES):
            for index in self._talker_tracker.iter_outdated(separation, options.stage, indices):
                yield
                frames = separation.sections[index].frame_slice
                self.talker_levels[:, frames] = render_talker_levels(
                    separation, index, options.stage
                )
                self._talker_tracker.mark_rendered(separation, options.stage, index)
