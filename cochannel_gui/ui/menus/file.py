"""The File menu."""

from functools import partial

from PySide6.QtWidgets import QMenu

from cochannel_gui.io.examples import list_examples
from cochannel_gui.io.export_formats import EXPORT_FORMATS
from cochannel_gui.io.export_kind import ExportKind
from cochannel_gui.ui.menus.dynamic_menu import add_dynamic_menu, add_menu_entry
from cochannel_gui.ui.menus.menu_context import MenuContext
from cochannel_gui.ui.models.document import AudioSource
from cochannel_gui.ui.services.preferences import get_recent_files


def _populate_recent_files(context: MenuContext, menu: QMenu) -> None:
    if not (paths := get_recent_files()):
        menu.addAction("No recent files").setEnabled(False)
    for path in paths:
        add_menu_entry(menu, str(path), partial(context.controllers.project.open_recent_file, path))


def _reopen_audio(context: MenuContext, source: AudioSource) -> None:
    context.controllers.project.open_audio(source, context.app.document.persistent_result.settings)


def _populate_channels(context: MenuContext, menu: QMenu) -> None:
    document = context.app.document
    source = document.audio_source
    if not source or (channel_count := document.result.recording.channel_count) < 2:
        menu.addAction("No other channels").setEnabled(False)
        return
    for channel in (None, *range(1, channel_count + 1)):
        command = partial(_reopen_audio, context, source._replace(channel=channel))
        text = f"Channel {channel}" if channel else "All, averaged"
        add_menu_entry(menu, text, command, channel == source.channel)


def _populate_tracks(context: MenuContext, menu: QMenu) -> None:
    document = context.app.document
    source = document.audio_source
    if not source or len(names := document.result.recording.track_names) < 2:
        menu.addAction("No other tracks").setEnabled(False)
        return
    for track, name in enumerate(names, 1):
        command = partial(_reopen_audio, context, AudioSource(source.path, track=track))
        add_menu_entry(menu, name[0].upper() + name[1:], command)
    add_menu_entry(
        menu, "All, mixed", partial(_reopen_audio, context, AudioSource(source.path, track="all"))
    )


def _populate_import_menu(menu: QMenu, context: MenuContext) -> None:
    imports, document = context.controllers.imports, context.app.document
    add_action = partial(
        context.app.actions.add_action, menu, is_enabled=lambda: document.is_analyzed
    )
    add_action("sources", "Clean sources…", "", imports.import_sources)
    add_action(
        "import_labels", "TextGrid, ELAN, RTTM or labels…", "Ctrl+I", imports.import_annotations
    )
    add_action(
        "import_ranges",
        "Who speaks when…",
        "",
        imports.import_ranges,
        is_enabled=context.controllers.edit.can_edit,
    )
    add_action("import_pitch", "Pitch contours…", "Ctrl+Shift+I", imports.import_pitch)
    add_action(
        "import_outputs",
        "Another system's outputs as A…",
        "",
        context.controllers.comparison.import_outputs,
    )


def _populate_export_menu(menu: QMenu, context: MenuContext) -> None:
    exports = context.controllers.exports
    document = context.app.document
    timeline = context.timeline
    add_action = partial(
        context.app.actions.add_action, menu, is_enabled=lambda: document.is_analyzed
    )
    add_action(
        "export_talkers", "Audio…", "Ctrl+Shift+E", exports.export_talkers, short_text="Export"
    )
    for entry in EXPORT_FORMATS:
        if entry.kind != ExportKind.PROJECT:  # which Save writes
            shortcut = "Ctrl+T" if entry.kind == ExportKind.TEXTGRID else ""
            command = partial(exports.export_files, entry)
            add_action(f"export_{entry.name}", f"{entry.title}…", shortcut, command)
    add_action("export_figure", "Figure…", "Ctrl+P", lambda: exports.export_figure(timeline.scene))


def populate_file_menu(menu: QMenu, context: MenuContext) -> None:
    """Add the actions that open, save, import and export."""
    actions, document, controllers = context.app.actions, context.app.document, context.controllers
    add_action = partial(actions.add_action, menu)
    add_action("open", "Open…", "Ctrl+O", controllers.project.choose_file, short_text="Open")
    add_dynamic_menu(menu, "Open recent", partial(_populate_recent_files, context), actions)
    examples_menu = menu.addMenu("Open an example")
    for example in list_examples():
        command = partial(controllers.project.open_example, example)
        actions.add_action(examples_menu, f"example_{example.name}", example.title, "", command)
    add_action("mix", "Mix or record two voices…", "Ctrl+M", controllers.project.show_mix_dialog)
    add_dynamic_menu(menu, "Use one channel", partial(_populate_channels, context), actions)
    add_dynamic_menu(menu, "Use one track", partial(_populate_tracks, context), actions)
    analysis, save_document = controllers.analysis, controllers.save.save_document
    add_action(
        "analyze",
        "Go on analysing",
        "F5",
        analysis.start_analysis,
        is_enabled=analysis.can_resume_analysis,
    )
    menu.addSeparator()
    add_save_action = partial(add_action, is_enabled=lambda: document.is_open)
    add_save_action("save", "Save the project", "Ctrl+S", save_document)
    add_save_action(
        "save_as", "Save the project as…", "Ctrl+Shift+S", partial(save_document, must_ask=True)
    )
    menu.addSeparator()
    _populate_import_menu(menu.addMenu("Import"), context)
    _populate_export_menu(menu.addMenu("Export"), context)
    menu.addSeparator()
    add_action("separate_folder", "Separate a folder…", "", context.separate_directory)
    add_action("evaluate_set", "Evaluate a set…", "", context.evaluate_dataset)
    menu.addSeparator()
    add_action("quit", "Quit", "Ctrl+Q", context.window.close)
