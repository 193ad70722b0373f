"""The Play menu."""

from functools import partial

from PySide6.QtWidgets import QMenu

from cochannel_gui.settings import Stage
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.menus.dynamic_menu import add_dynamic_menu, add_menu_entry
from cochannel_gui.ui.menus.menu_context import MenuContext
from cochannel_gui.ui.menus.talker_names import elide_talker_name
from cochannel_gui.ui.models.playback_settings import VOLUME_STEP_PERCENT
from cochannel_gui.ui.models.view_state import TALKER_SOURCES, PlaybackSource
from cochannel_gui.ui.playback.devices import is_stream_open, list_device_names
from cochannel_gui.ui.services.preferences import DeviceKind, get_device_name, set_device_name
from cochannel_gui.ui.widgets.action_registry import set_action_text
from cochannel_gui.ui.widgets.formatting import format_single_line

# The menu's text and the button's. Each source's key is its index here.
_SOURCE_TEXTS = {
    PlaybackSource.MIXTURE: ("Hear mixture", "Mixture"),
    PlaybackSource.TALKER_1: ("Hear talker 1", "Talker 1"),
    PlaybackSource.TALKER_2: ("Hear talker 2", "Talker 2"),
    PlaybackSource.STEREO: ("Hear one talker in each ear", "Left | Right"),
}
_MAX_BUTTON_NAME_LENGTH = 10
_STAGE_DESCRIPTIONS = {
    Stage.VOICED: "Binary masks of the voiced streams",
    Stage.UNVOICED: "Binary masks of the voiced streams and the unvoiced segments",
    Stage.REFINED: "The separator's output",
}
_STAGE_TITLES = {Stage.VOICED: "Voiced", Stage.UNVOICED: "With unvoiced", Stage.REFINED: "Refined"}


def _populate_devices(kind: DeviceKind, menu: QMenu) -> None:
    for name in ["", *list_device_names(kind)]:
        command = partial(set_device_name, kind, name)
        add_menu_entry(menu, name or "System default", command, get_device_name(kind) == name)
    if is_stream_open():
        menu.addAction("Stop playing to look for new devices").setEnabled(False)


def _choose_source(context: MenuContext, source: PlaybackSource) -> None:
    """During the exercise, the talkers' keys give answers instead."""
    if context.app.view.exercise_answers and source in TALKER_SOURCES:
        context.get_workspace().exercise_panel.submit_answer(TALKER_SOURCES.index(source))
    else:
        context.app.view.set_playback_source(source)


def _get_next_stage(stage: Stage) -> Stage:
    stages = list(Stage)
    return stages[(stages.index(stage) + 1) % len(stages)]


def _name_talker_actions(app: AppContext) -> None:
    for source, name in zip(TALKER_SOURCES, app.document.result.talker_names, strict=True):
        short_name = elide_talker_name(name, _MAX_BUTTON_NAME_LENGTH)
        set_action_text(
            app.actions[f"hear_{source}"], f"Hear {format_single_line(name)}", short_name
        )


def _add_transport_actions(menu: QMenu, app: AppContext) -> None:
    view, playback, selection = app.view, app.playback, app.selection
    add_action = partial(app.actions.add_action, menu, is_enabled=lambda: app.document.is_open)
    add_action(
        "play",
        "Play or stop",
        "Space",
        playback.toggle_playback,
        is_checked=lambda: app.player.is_playing,
        short_text="Play",
    )
    add_action(
        "loop",
        "Loop",
        "L",
        lambda: view.set_looping(not view.is_looping),
        is_checked=lambda: view.is_looping,
    )
    add_action(
        "follow_playhead",
        "Follow the playhead",
        "Shift+L",
        lambda: view.set_following_playhead(not view.follows_playhead),
        is_checked=lambda: view.follows_playhead,
    )
    add_action(
        "hear_alone",
        "Hear the selection alone",
        "H",
        playback.play_items_alone,
        is_enabled=lambda: selection.items,
        short_text="Alone",
    )
    add_action(
        "hear_in_context",
        "Hear it in its talker's speech",
        "Shift+H",
        playback.play_items_in_context,
        is_enabled=lambda: selection.items and not view.exercise_answers,
        short_text="In context",
    )


def _add_source_actions(menu: QMenu, context: MenuContext) -> None:
    app, view, playback = context.app, context.app.view, context.app.playback

    def can_choose(source: PlaybackSource) -> bool:
        reveals_answers = source == PlaybackSource.STEREO and view.exercise_answers is not None
        return app.document.is_open and not reveals_answers

    for index, (source, (text, short_text)) in enumerate(_SOURCE_TEXTS.items()):
        app.actions.add_action(
            menu,
            f"hear_{source}",
            text,
            str(index),
            partial(_choose_source, context, source),
            is_enabled=partial(can_choose, source),
            is_checked=partial(lambda value: view.playback_source == value, source),
            short_text=short_text,
        )
    app.document.result_replaced.connect(partial(_name_talker_actions, app))
    app.actions.add_action(
        menu,
        "clean_sources",
        "Hear the talkers' clean sources",
        "4",
        lambda: app.playback_settings.set_preferring_clean_sources(
            not playback.uses_clean_sources()
        ),
        is_enabled=playback.can_play_clean_sources,
        is_checked=playback.uses_clean_sources,
        short_text="Clean",
    )


def _add_stage_actions(menu: QMenu, app: AppContext) -> None:
    view = app.view
    add_action = partial(app.actions.add_action, menu, is_enabled=lambda: app.document.is_open)
    for stage, title in _STAGE_TITLES.items():
        add_action(
            f"stage_{stage}",
            f"Stage: {title.lower()}",
            "",
            partial(view.set_stage, stage),
            is_checked=partial(lambda value: view.stage == value, stage),
            short_text=title,
        )
    add_action("next_stage", "Next stage", "V", lambda: view.set_stage(_get_next_stage(view.stage)))
    for stage in Stage:
        action = app.actions[f"stage_{stage}"]
        action.setToolTip(f"{_STAGE_DESCRIPTIONS[stage]} (V goes to the next stage)")


def _add_speed_actions(menu: QMenu, app: AppContext) -> None:
    add_action = partial(app.actions.add_action, menu, is_enabled=lambda: app.document.is_open)
    add_action("slower", "Slower", "<", partial(app.playback_settings.step_speed, -1))
    add_action("faster", "Faster", ">", partial(app.playback_settings.step_speed, 1))


def add_volume_actions(menu: QMenu, app: AppContext) -> None:
    """Add the actions that lower, raise and mute the volume."""
    settings = app.playback_settings
    add_action = partial(app.actions.add_action, menu, is_enabled=lambda: app.document.is_open)

    def step_volume(direction: int) -> None:
        settings.set_volume(settings.volume_percent + direction * VOLUME_STEP_PERCENT)
        app.status_message.emit(f"Volume: {settings.volume_percent}%")

    add_action("volume_down", "Volume down", "F8", partial(step_volume, -1))
    add_action("volume_up", "Volume up", "F9", partial(step_volume, 1))
    add_action(
        "mute",
        "Mute",
        "Shift+M",
        lambda: settings.set_muted(not settings.is_muted),
        is_checked=lambda: settings.is_muted,
    )


def populate_play_menu(menu: QMenu, context: MenuContext) -> None:
    """Add the actions that control playback, and choose its source, stage and device."""
    _add_transport_actions(menu, context.app)
    menu.addSeparator()
    _add_source_actions(menu, context)
    menu.addSeparator()
    _add_stage_actions(menu, context.app)
    menu.addSeparator()
    _add_speed_actions(menu, context.app)
    add_volume_actions(menu, context.app)
    menu.addSeparator()
    for kind in DeviceKind:
        title = f"{kind.capitalize()} device"
        add_dynamic_menu(menu, title, partial(_populate_devices, kind), context.app.actions)
