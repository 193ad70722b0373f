"""Chooses what the player plays."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT, FRAME_RATE
from cochannel_gui.edits.item_waveforms import render_items
from cochannel_gui.edits.items import Item
from cochannel_gui.pipeline.masks import concatenate_masks
from cochannel_gui.pipeline.waveforms import MaskSource, apply_masks, render_talkers
from cochannel_gui.ui.models.document import Document
from cochannel_gui.ui.models.playback_settings import PlaybackSettings
from cochannel_gui.ui.models.score_model import ScoreModel
from cochannel_gui.ui.models.selection import Selection, TimeRange
from cochannel_gui.ui.models.view_state import TALKER_SOURCES, PlaybackSource, ViewState
from cochannel_gui.ui.playback.block_reader import PlaybackOptions, Renderer
from cochannel_gui.ui.playback.clean_sources import CleanSources
from cochannel_gui.ui.playback.player import Player
from cochannel_gui.utils.arrays import Floats

_ITEM_MARGIN_SECONDS = 0.04
_CONTEXT_MARGIN_SECONDS = 0.7
_SINGLE_CHANNEL_GAIN = 5  # one channel holds a small fraction of the energy


class PlaybackController(QObject):
    """The playback commands. The view's source and the ideal masks follow changes as they play."""

    def __init__(
        self,
        player: Player,
        document: Document,
        selection: Selection,
        view: ViewState,
        settings: PlaybackSettings,
        score_model: ScoreModel,
    ) -> None:
        super().__init__(document)
        self._player, self._document, self._selection = player, document, selection
        self._view, self._settings, self._score_model = view, settings, score_model
        self._clean_sources: CleanSources | None = None
        self._renderer_key: Hashable = None
        self._create_renderer: Callable[[], Renderer] | None = None  # None for fixed audio
        self._last_source = view.playback_source
        document.opened.connect(lambda: settings.set_preferring_clean_sources(False))
        for signal in (document.changed, view.changed, settings.changed, score_model.changed):
            signal.connect(self._update_player)

    def can_play_clean_sources(self) -> bool:
        """Return whether the sources are known. In the exercise they would reveal the answers."""
        return self._clean_sources is not None and self._view.exercise_answers is None

    def uses_clean_sources(self) -> bool:
        """Return whether the talkers are played from their clean sources."""
        return self._settings.prefers_clean_sources and self.can_play_clean_sources()

    def _update_clean_sources(self) -> None:
        result = self._document.displayed_result
        if result.sources is not (self._clean_sources and self._clean_sources.sources):
            self._clean_sources = result.sources and CleanSources(result.recording, result.sources)

    def _create_talkers_renderer(self) -> Renderer:
        """Create the renderer of both talkers, (2, samples)."""
        if not (self.uses_clean_sources() and (sources := self._clean_sources)):
            return partial(render_talkers, self._document.displayed_result, self._view.stage)
        step = -1 if self._score_model.is_swapped else 1
        return lambda start, stop: sources.render_sources(start, stop)[::step]

    def _create_view_renderer(self) -> Renderer:
        source, recording = self._view.playback_source, self._document.displayed_result.recording
        if source == PlaybackSource.MIXTURE:
            return lambda start, stop: recording.samples[start:stop]
        render = self._create_talkers_renderer()
        if source == PlaybackSource.STEREO:
            return render
        return lambda start, stop: render(start, stop)[TALKER_SOURCES.index(source)]

    def _create_masked_renderer(self, get_masks: MaskSource, gain: float = 1) -> Renderer:
        recording = self._document.displayed_result.recording
        return lambda start, stop: gain * apply_masks(recording, get_masks, start, stop)[0]

    def _create_ideal_mask_renderer(self, talker: int) -> Renderer:
        separation, ground_truth = self._document.displayed_result, self._score_model.ground_truth
        if not ground_truth:  # an undo removed the sources during the playback
            return self._create_view_renderer()
        local_criterion, is_swapped = self._view.local_criterion, self._score_model.is_swapped

        def get_section_mask(index: int) -> Floats:
            section = separation.sections[index]
            masks = ground_truth.compute_talker_masks(section, local_criterion, is_swapped)
            return masks[talker, None].astype(np.float32)

        return self._create_masked_renderer(
            partial(concatenate_masks, separation, get_section_mask, 1)
        )

    def _update_player(self) -> None:
        view, settings = self._view, self._settings
        self._player.set_options(PlaybackOptions(view.is_looping, settings.speed, settings.gain))
        if not self._document.is_open:
            return
        self._update_clean_sources()
        if view.playback_source != self._last_source:
            self._create_renderer = self._create_view_renderer
        self._last_source = view.playback_source
        # A new renderer discards the audio rendered ahead, so a volume change must not set one.
        renderer_key = (
            self._document.displayed_result,
            view.stage,
            view.playback_source,
            view.local_criterion,
            self.uses_clean_sources(),
            self._score_model.is_swapped,
        )
        if renderer_key != self._renderer_key and self._create_renderer:
            self._player.set_renderer(self._create_renderer())
        self._renderer_key = renderer_key

    def _get_default_range(self) -> TimeRange:
        """The selected time, or else from the cursor to the end, or all if the cursor is there."""
        end = self._document.result.recording.duration_seconds
        cursor = self._selection.cursor_seconds
        return self._selection.time_range or (cursor if cursor < end - 0.05 else 0, end)

    def get_section_range(self) -> TimeRange:
        """Return the selected time, or else that of the section at the cursor."""
        result = self._document.result
        if self._selection.time_range or not result.sections:
            return self._get_default_range()
        section = result.sections[result.get_section_index(self._selection.cursor_frame)]
        return section.start / FRAME_RATE, section.stop / FRAME_RATE

    def _play(self, render: Renderer, time_range: TimeRange) -> None:
        self._create_renderer = None
        self._player.play(self._document.displayed_result.recording, render, time_range)

    def _play_following_view(
        self, create_renderer: Callable[[], Renderer], time_range: TimeRange
    ) -> None:
        self._play(create_renderer(), time_range)
        self._create_renderer = create_renderer

    def play_source(self, time_range: TimeRange | None = None) -> None:
        """Play the view's source, by default over the selected time or from the cursor."""
        time_range = time_range or self._get_default_range()
        self._play_following_view(self._create_view_renderer, time_range)

    def toggle_playback(self) -> None:
        """Stop any playback, or else play the view's source."""
        if self._player.is_playing:
            self._player.stop()
        else:
            self.play_source()

    def _play_items(self, items: Sequence[Item], margin_seconds: float) -> None:
        render = partial(render_items, self._document.displayed_result, items, self._view.stage)
        self._play(render, self._selection.get_item_time_range(margin_seconds))

    def play_items_alone(self) -> None:
        """Play only the selected streams and segments."""
        self._play_items(self._selection.items, _ITEM_MARGIN_SECONDS)

    def play_items_among(self, other_items: Sequence[Item]) -> None:
        """Play the selected items with `other_items`, from before the selection to after it."""
        self._play_items(sorted({*self._selection.items, *other_items}), _CONTEXT_MARGIN_SECONDS)

    def play_items_in_context(self) -> None:
        """Play the talker of the last selected item, from before the selection to after it."""
        talker = self._selection.items[-1].get_talker(self._document.displayed_result)
        self._view.set_playback_source((*TALKER_SOURCES, PlaybackSource.MIXTURE)[talker])
        self.play_source(self._selection.get_item_time_range(_CONTEXT_MARGIN_SECONDS))

    def play_channel(self) -> None:
        """Play the mixture through the highlighted filterbank channel."""
        mask = np.eye(CHANNEL_COUNT, dtype=np.float32)[self._view.channel_index or 0]
        render = self._create_masked_renderer(
            lambda start, stop: np.tile(mask, (1, stop - start, 1)), _SINGLE_CHANNEL_GAIN
        )
        self._play(render, self.get_section_range())

    def play_ideal_mask(self, talker: int) -> None:
        """Play the mixture through the ideal binary mask of `talker`, if the sources are known."""
        if self._score_model.ground_truth:
            create_renderer = partial(self._create_ideal_mask_renderer, talker)
            self._play_following_view(create_renderer, self.get_section_range())
