"""The Grouping menu."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from cochannel_gui.settings import PRESET_SETTINGS, PRESET_STAGES, Preset
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.menus.menu_context import MenuContext
from cochannel_gui.ui.models.search_comparison import OTHER_SEED_COUNT, Overlay

_PRESET_DESCRIPTIONS = {
    Preset.DEFAULT: "The default settings: learned features, local search and the refined sound",
    Preset.PUBLISHED: "As in Hu and Wang (2011): GFCC, a plain genetic search and binary masks",
}
_OVERLAY_TITLES = {
    Overlay.NONE: "No overlay",
    Overlay.PREVIOUS: "The previous run",
    Overlay.SEEDS: f"{OTHER_SEED_COUNT} other seeds",
}


def _apply_preset(app: AppContext, preset: Preset) -> None:
    """Keeps the seed. It also sets the stage if the settings are temporary, or unchanged."""
    app.input_finished.emit()
    old_settings = app.document.result.settings
    if old_settings.preset != preset:
        settings = replace(PRESET_SETTINGS[preset], seed=old_settings.seed)
        app.document.set_settings(f"Use the {preset} preset", settings)
    app.view.set_stage(PRESET_STAGES[preset])


def _add_preset_actions(menu: QMenu, app: AppContext) -> None:
    document = app.document

    def can_change_settings() -> bool:
        is_writable = document.is_open and not document.is_showing_reference
        return is_writable and app.view.exercise_answers is None

    def is_displayed(preset: Preset) -> bool:
        has_settings = document.is_open and not document.is_showing_external
        return has_settings and document.displayed_result.settings.preset == preset

    for preset in Preset:
        app.actions.add_action(
            menu,
            f"preset_{preset}",
            f"Preset: {preset}",
            "",
            partial(_apply_preset, app, preset),
            is_enabled=can_change_settings,
            is_checked=partial(is_displayed, preset),
            short_text=preset.capitalize(),
        )
        app.actions[f"preset_{preset}"].setToolTip(_PRESET_DESCRIPTIONS[preset])


def _add_overlay_actions(menu: QMenu, app: AppContext) -> None:
    comparison = app.search_replay.comparison
    for overlay, title in _OVERLAY_TITLES.items():
        app.actions.add_action(
            menu,
            f"overlay_{overlay}",
            title,
            "",
            partial(comparison.set_overlay, overlay),
            is_checked=partial(lambda value: comparison.overlay == value, overlay),
        )


def populate_grouping_menu(menu: QMenu, context: MenuContext) -> None:
    """Add the actions for the presets, the replay, the comparison of results and ideal streams."""
    app, can_edit = context.app, context.controllers.edit.can_edit
    replay, document = app.search_replay, app.document

    def can_compare() -> bool:
        has_both_results = document.is_analyzed and document.reference_result is not None
        return has_both_results and app.view.exercise_answers is None

    _add_preset_actions(menu, app)
    menu.addSeparator()
    add_action = partial(app.actions.add_action, menu, is_enabled=can_edit)
    add_action(
        "search",
        "Run or pause the search",
        "G",
        replay.toggle_running,
        is_checked=lambda: replay.is_running,
        short_text="Run",
    )
    search_action = app.actions["search"]
    search_action.toggled.connect(
        lambda is_running: search_action.setIconText("Pause" if is_running else "Run")
    )
    add_action("step", "Step one generation", "Shift+G", replay.step_forward, short_text="Step")
    add_action(
        "stop_search",
        "Stop the search at this generation",
        "Ctrl+G",
        replay.stop_search,
        is_enabled=lambda: replay.previewed_number is not None and can_edit(),
        short_text="Stop",
    )
    _add_overlay_actions(menu.addMenu("Overlay on the fitness plot"), app)
    menu.addSeparator()
    add_action(
        "set_reference",
        "Keep this result as A",
        "A",
        lambda: document.set_reference(document.displayed_result),
        short_text="Keep as A",
    )
    add_action(
        "show_reference",
        "Switch between A and B",
        "B",
        lambda: document.show_reference(not document.is_showing_reference),
        is_enabled=can_compare,
        is_checked=lambda: document.is_showing_reference,
        short_text="Show A",
    )
    add_action(
        "clear_reference",
        "Forget A",
        "Shift+A",
        partial(document.set_reference, None),
        is_enabled=lambda: document.reference_result,
    )
    menu.addSeparator()
    add_action(
        "ideal_streams",
        "Group the ideal streams",
        "Shift+I",
        context.controllers.imports.toggle_ideal_streams,
        is_enabled=lambda: (
            can_edit() and (document.result.sources or document.result.has_ideal_streams)
        ),
        is_checked=lambda: document.is_open and document.displayed_result.has_ideal_streams,
    )
