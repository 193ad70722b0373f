"""What the laboratory shares with the main window."""

from functools import partial

from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.playback_settings import PlaybackSettings
from cochannel_gui.ui.models.view_state import ViewState
from cochannel_gui.ui.playback.player import Player


def _copy_appearance(source: ViewState, target: ViewState) -> None:
    if (source.is_dark, source.is_presenting) != (target.is_dark, target.is_presenting):
        target.set_appearance(source.is_dark, source.is_presenting)


def _copy_volume(source: PlaybackSettings, target: PlaybackSettings) -> None:
    if source.volume_percent != target.volume_percent:
        target.set_volume(source.volume_percent)
    if source.is_muted != target.is_muted:
        target.set_muted(source.is_muted)


def _stop_other_player(player: Player, other: Player) -> None:
    if player.is_playing:
        other.stop()


def link_contexts(main: AppContext, laboratory: AppContext) -> None:
    """Share the appearance and the volume, but not the speed. Only one context plays at a time."""
    _copy_appearance(main.view, laboratory.view)
    _copy_volume(main.playback_settings, laboratory.playback_settings)
    main.view.changed.connect(partial(_copy_appearance, main.view, laboratory.view))
    for source, target in ((main, laboratory), (laboratory, main)):
        settings, player = source.playback_settings, source.player
        settings.changed.connect(partial(_copy_volume, settings, target.playback_settings))
        player.playing_changed.connect(partial(_stop_other_player, player, target.player))
