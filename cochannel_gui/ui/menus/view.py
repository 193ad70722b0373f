"""The View menu."""

import math
from functools import partial

from PySide6.QtWidgets import QMenu

from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.menus.lanes import add_axis_actions, add_lane_actions
from cochannel_gui.ui.menus.menu_context import MenuContext
from cochannel_gui.ui.models.view_state import Layer
from cochannel_gui.ui.timeline.layers import LAYER_SPECS

# A second press returns to the talkers.
_LAYER_SHORTCUTS = {
    Layer.ERRORS: "E",
    Layer.DIFFERENCES: "Shift+E",
    Layer.IDEAL_MASK: "I",
    Layer.COMPLEMENTS: "M",
}


def _can_change_layer(app: AppContext) -> bool:
    return app.document.is_open and app.view.exercise_answers is None


def _add_layer_action(menu: QMenu, app: AppContext, layer: Layer) -> None:
    spec, view, shortcut = LAYER_SPECS[layer], app.view, _LAYER_SHORTCUTS.get(layer, "")

    def is_enabled() -> bool:
        if not _can_change_layer(app) or (
            spec.needs_reference and not app.document.reference_result
        ):
            return False
        return not spec.needs_ground_truth or app.document.result.sources is not None

    app.actions.add_action(
        menu,
        f"layer_{layer}",
        spec.title,
        shortcut,
        lambda: view.set_layer(Layer.TALKERS if shortcut and view.layer == layer else layer),
        is_enabled=is_enabled,
        is_checked=lambda: view.layer == layer,
    )


def _add_layer_actions(menu: QMenu, app: AppContext) -> None:
    view = app.view
    add_action = partial(app.actions.add_action, menu, is_enabled=partial(_can_change_layer, app))
    add_action(
        "by_talker",
        "Colour by talker",
        "C",
        lambda: view.set_layer(Layer.STREAMS if view.layer == Layer.TALKERS else Layer.TALKERS),
        is_checked=lambda: view.layer == Layer.TALKERS,
    )
    layers_menu = menu.addMenu("Colour by")
    for layer in LAYER_SPECS:
        if layer != Layer.ANSWERS:
            _add_layer_action(layers_menu, app, layer)
    add_action(
        "unvoiced",
        "Unvoiced segments",
        "U",
        lambda: view.show_segments(not view.shows_segments),
        is_checked=lambda: view.shows_segments,
        short_text="Unvoiced",
    )


def _add_zoom_actions(menu: QMenu, context: MenuContext) -> None:
    app, timeline, navigation = context.app, context.timeline, context.controllers.navigation
    zoom_in, zoom_out = partial(timeline.zoom_view, 0.5), partial(timeline.zoom_view, 2)
    add_to_menu = partial(app.actions.add_action, is_enabled=lambda: app.document.is_open)
    add_action = partial(add_to_menu, menu)
    add_action("zoom_in", "Zoom in", "Ctrl+1 + =", zoom_in)
    add_action("zoom_out", "Zoom out", "Ctrl+3 -", zoom_out)
    add_action(
        "zoom_selection", "Zoom to the selection", "Ctrl+E Ctrl+N", navigation.zoom_to_selection
    )
    add_action("zoom_all", "Show everything", "Ctrl+F F", partial(timeline.show_range, 0, math.inf))
    add_action = partial(add_to_menu, menu.addMenu("On the plot"), focus_widget=timeline)
    add_action("plot_zoom_in", "Zoom in", "Up", zoom_in)
    add_action("plot_zoom_out", "Zoom out", "Down", zoom_out)
    add_action("scroll_left", "Scroll left", "Left", partial(timeline.pan_view, -0.2))
    add_action("scroll_right", "Scroll right", "Right", partial(timeline.pan_view, 0.2))
    add_action("plot_play", "Play or stop", "Tab", app.playback.toggle_playback)


def populate_view_menu(menu: QMenu, context: MenuContext) -> None:
    """Add the actions for layers, zoom and appearance."""
    view, add_action = context.app.view, partial(context.app.actions.add_action, menu)
    _add_layer_actions(menu, context.app)
    menu.addSeparator()
    add_lane_actions(menu, context)
    menu.addSeparator()
    _add_zoom_actions(menu, context)
    add_axis_actions(menu, context)
    menu.addSeparator()
    add_action(
        "dark",
        "Dark theme",
        "Ctrl+D",
        lambda: context.set_appearance(not view.is_dark, view.is_presenting),
        is_checked=lambda: view.is_dark,
    )
    add_action(
        "presentation",
        "Presentation mode",
        "F11",
        lambda: context.set_appearance(view.is_dark, not view.is_presenting),
        is_checked=lambda: view.is_presenting,
    )
