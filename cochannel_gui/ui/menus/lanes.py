"""The entries of the View menu that arrange the lanes and their axes."""

from functools import partial

from PySide6.QtWidgets import QMenu

from cochannel_gui.core.separation import Separation
from cochannel_gui.ui.menus.dynamic_menu import add_dynamic_menu, add_menu_entry
from cochannel_gui.ui.menus.menu_context import MenuContext
from cochannel_gui.ui.models.lane_state import ALL_TALKER_LANES, TALKER_LANES, Lane
from cochannel_gui.ui.timeline.display_state import AXIS_NAMES, DYNAMIC_RANGE_STEP
from cochannel_gui.ui.timeline.scene import get_lane_title
from cochannel_gui.ui.timeline.spectrogram import FrequencyView
from cochannel_gui.ui.widgets.action_registry import set_action_text

_RESIZE_FACTOR = 1.6
_VIEW_TEXTS = {
    FrequencyView.COCHLEAGRAM: "Cochleagram",
    FrequencyView.NARROWBAND: "Spectrogram (32 ms, for harmonics)",
    FrequencyView.WIDEBAND: "Wideband spectrogram (6 ms, for formants)",
}
# The modifiers with which Up and Down zoom each axis and scroll it.
_AXIS_KEYS = {Lane.COCHLEAGRAM: ("Shift", "Ctrl+Shift"), Lane.PITCH: ("Alt", "Alt+Shift")}


def _has_talker_lanes(context: MenuContext) -> bool:
    return not context.timeline.visible_lanes.isdisjoint(ALL_TALKER_LANES)


def _toggle_talker_lanes(context: MenuContext) -> None:
    app, is_shown = context.app, not _has_talker_lanes(context)
    if is_shown and app.lanes.visible_lanes.isdisjoint(ALL_TALKER_LANES):
        app.lanes.show_lanes(TALKER_LANES, True)
    app.view.show_talker_lanes(is_shown)


def _toggle_lane(context: MenuContext, lane: Lane) -> None:
    app, is_shown = context.app, lane not in context.timeline.visible_lanes
    if lane in ALL_TALKER_LANES and not app.view.shows_talker_lanes:
        app.lanes.show_lanes(ALL_TALKER_LANES, False)  # so that only this one appears
        app.view.show_talker_lanes(True)
    if lane == Lane.PITCH:
        app.view.set_drawing_pitch(False)
    app.lanes.show_lanes([lane], is_shown)


def _can_toggle_lane(context: MenuContext, lane: Lane) -> bool:
    document = context.app.document
    if not document.is_open or (lane == Lane.ANNOTATIONS and not document.result.tiers):
        return False
    return lane not in ALL_TALKER_LANES or context.app.view.exercise_answers is None


def _populate_resize_menu(context: MenuContext, factor: float, menu: QMenu) -> None:
    lanes, document = context.app.lanes, context.app.document
    for lane, weight in lanes.weights.items() if document.is_open else ():
        if lane in context.timeline.visible_lanes:
            title = get_lane_title(lane, document.displayed_result.talker_names)
            add_menu_entry(menu, title, partial(lanes.set_weights, {lane: weight * factor}))


def _add_lanes_menu(menu: QMenu, context: MenuContext) -> None:
    actions, document = context.app.actions, context.app.document
    for lane in Lane:
        actions.add_action(
            menu,
            f"lane_{lane}",
            get_lane_title(lane, Separation.talker_names),
            "P" * (lane == Lane.PITCH),
            partial(_toggle_lane, context, lane),
            is_enabled=partial(_can_toggle_lane, context, lane),
            is_checked=partial(lambda lane: lane in context.timeline.visible_lanes, lane),
        )

    def update_titles() -> None:
        for lane in ALL_TALKER_LANES:
            title = get_lane_title(lane, document.displayed_result.talker_names)
            set_action_text(actions[f"lane_{lane}"], title)

    document.changed.connect(update_titles)
    menu.addSeparator()
    for title, factor in (("Make taller", _RESIZE_FACTOR), ("Make shorter", 1 / _RESIZE_FACTOR)):
        add_dynamic_menu(menu, title, partial(_populate_resize_menu, context, factor), actions)


def add_lane_actions(menu: QMenu, context: MenuContext) -> None:
    """Add the actions that show, hide and resize lanes, and set the analysis and its contrast."""
    app, display = context.app, context.timeline.display
    display.changed.connect(app.actions.refresh_states)
    add_action = partial(app.actions.add_action, is_enabled=lambda: app.document.is_open)
    _add_lanes_menu(menu.addMenu("Lanes"), context)
    add_action(
        menu,
        "talker_lanes",
        "Each talker's own view",
        "T",
        partial(_toggle_talker_lanes, context),
        is_enabled=partial(_can_toggle_lane, context, Lane.TALKER_1),
        is_checked=partial(_has_talker_lanes, context),
    )
    analysis_menu, views = menu.addMenu("Analysis"), list(FrequencyView)
    for view, text in _VIEW_TEXTS.items():
        add_action(
            analysis_menu,
            f"view_{view.name.lower()}",
            text,
            "",
            partial(display.set_frequency_view, view),
            is_checked=partial(lambda view: display.frequency_view == view, view),
        )

    def show_next_view() -> None:
        display.set_frequency_view(views[(views.index(display.frequency_view) + 1) % len(views)])

    def change_dynamic_range(decibels: int) -> None:
        display.set_dynamic_range(display.dynamic_range + decibels)

    analysis_menu.addSeparator()
    add_action(analysis_menu, "next_view", "Cochleagram or spectrogram", "Shift+C", show_next_view)
    for name, key, sign in (("more", "Ctrl+]", -1), ("less", "Ctrl+[", 1)):
        command = partial(change_dynamic_range, sign * DYNAMIC_RANGE_STEP)
        add_action(analysis_menu, f"{name}_contrast", f"{name.title()} contrast", key, command)


def add_axis_actions(menu: QMenu, context: MenuContext) -> None:
    """Add the actions that zoom and scroll the frequency axis and the pitch axis."""
    app, timeline, display = context.app, context.timeline, context.timeline.display
    axis_menu = menu.addMenu("Frequency and pitch")
    add_action = partial(app.actions.add_action, axis_menu, is_enabled=lambda: app.document.is_open)
    for lane, (zoom_keys, scroll_keys) in _AXIS_KEYS.items():
        axis = AXIS_NAMES[lane]
        zoom_axis, pan_axis = partial(display.zoom_axis, lane), partial(display.pan_axis, lane)
        for name, text, key, command in (
            ("zoom_in", f"Zoom in on {axis}", f"{zoom_keys}+Up", partial(zoom_axis, 2 / 3)),
            ("zoom_out", f"Zoom out of {axis}", f"{zoom_keys}+Down", partial(zoom_axis, 3 / 2)),
            ("up", f"Scroll {axis} up", f"{scroll_keys}+Up", partial(pan_axis, 0.2)),
            ("down", f"Scroll {axis} down", f"{scroll_keys}+Down", partial(pan_axis, -0.2)),
        ):
            add_action(f"{axis}_{name}", text, key, command, focus_widget=timeline)
        text = "Fit pitch to the voices" if lane == Lane.PITCH else "Show all frequencies"
        add_action(f"{axis}_fit", text, "", partial(display.reset_axis, lane))
        axis_menu.addSeparator()
    add_action("fit_axes", "Fit frequency and pitch", "Shift+F", display.reset_axes)
