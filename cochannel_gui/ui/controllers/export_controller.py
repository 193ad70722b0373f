"""Exports audio, annotations, masks and figures from the open project."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from cochannel_gui.core.separation import Separation
from cochannel_gui.io.audio.writer import AudioOptions, SampleFormat, describe_gain, export_talkers
from cochannel_gui.io.export_formats import ExportFormat, ExportSource
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.pipeline.turns import find_turns
from cochannel_gui.settings import Stage
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.dialogs.file_dialogs import choose_save_path
from cochannel_gui.ui.dialogs.questions import confirm_overwrite
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.services.preferences import set_dialog_directory
from cochannel_gui.ui.services.tasks import Task, TaskId, TaskKey
from cochannel_gui.ui.timeline.scene import Scene
from cochannel_gui.utils.cancellation import CancelCheck

type Writer = Callable[[Separation, Stage, CancelCheck], str | None]  # may return a warning


def _write_audio(
    result: Separation, options: AudioOptions, paths: Sequence[Path], check_cancelled: CancelCheck
) -> str:
    """Return a warning if the talkers were attenuated."""
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    return describe_gain(export_talkers(result, options, paths, check_cancelled))


class ExportController:
    """Each export asks for a path, and then runs in the background."""

    def __init__(self, context: AppContext, window: QWidget) -> None:
        self._context, self._window = context, window
        self._audio_encoding = SampleFormat.FLOAT32, False  # the format, and whether it is stereo
        self._figure_size = 180.0, 110.0  # mm: across both columns of a journal's page

    def _choose_path(self, title: str, format_names: dict[str, str]) -> Path | None:
        # The recording's own stem is likely the name of the user's TextGrid, too.
        stem = f"{self._context.document.export_stem}-separated"
        return choose_save_path(self._window, f"Export {title}", stem, format_names)

    def _get_exported_result(self) -> Separation:
        """A paused replay exports the displayed generation; a running one, the result.

        The tiers are those on screen, which result A does not replace.
        """
        document, is_replaying = self._context.document, self._context.search_replay.is_running
        result = document.result if is_replaying else document.displayed_result
        return replace(result, tiers=document.result.tiers)

    def _start_export(self, write: Writer, *paths: Path) -> None:
        context, result = self._context, self._get_exported_result()
        stage, task_id = context.view.stage, TaskId(TaskKey.EXPORT, paths[0].absolute())
        # An export of the same format counts as a retry of any earlier one.
        for cause in context.notices.causes:
            if isinstance(cause, TaskId) and cause.path and cause.path.suffix == paths[0].suffix:
                context.notices.remove_notices(cause)

        def write_files(task: Task) -> str | None:
            grouped_result = search_pending_sections(result, task.check_cancelled)
            return write(grouped_result, stage, task.check_cancelled)

        def on_written(warning: str | None) -> None:
            context.status_message.emit(f"Wrote {' and '.join(map(str, paths))}")
            if warning:
                context.notices.add_notice(warning, task_id)

        context.tasks.start(
            task_id.key, write_files, on_written, title="Exporting", path=task_id.path
        )

    def export_talkers(self) -> None:
        """Write the talkers as audio. The dialog starts with the previous export's format."""
        # This import takes 25 ms, which would delay the first paint.
        from cochannel_gui.ui.dialogs.export_audio_dialog import ExportAudioDialog

        dialog = ExportAudioDialog(self._window, self._context, *self._audio_encoding)
        if dialog.exec():
            self._audio_encoding = dialog.format_box.value, dialog.channels_box.value
            options, paths = dialog.options, dialog.paths
            set_dialog_directory(paths[0].parent)
            self._start_export(
                lambda result, _, check: _write_audio(result, options, paths, check), *paths
            )
        dialog.deleteLater()

    def _build_talker_paths(self, path: Path, suffix: str) -> list[Path]:
        # This import would delay the first paint.
        from cochannel_gui.io.audio.file_names import build_file_names

        talker_names = self._get_exported_result().talker_names
        names = build_file_names(path.stem, talker_names, suffix, is_stereo=False)
        return [path.with_name(name) for name in names]

    def export_files(self, export_format: ExportFormat) -> None:
        """Write one of EXPORT_FORMATS, and any audio that it links to.

        A file of one talker has the chosen name followed by the talker's.
        """
        if not (path := self._choose_path(export_format.title, export_format.get_file_types())):
            return
        is_per_talker = len(export_format.writers) > 1
        paths = self._build_talker_paths(path, path.suffix) if is_per_talker else [path]
        media_paths = self._build_talker_paths(path, ".wav") if export_format.links_media else []
        # The file dialog has asked only about `path`.
        if not confirm_overwrite(self._window, paths if is_per_talker else media_paths):
            return

        def write_files(result: Separation, stage: Stage, check_cancelled: CancelCheck) -> str:
            warning = ""
            if media_paths:
                options = AudioOptions(stage, SampleFormat.PCM16)
                warning = _write_audio(result, options, media_paths, check_cancelled)
            source = ExportSource(result, stage, media_paths, check_cancelled)
            for write, file_path in zip(export_format.writers, paths, strict=True):
                write(source, file_path)
            return warning

        self._start_export(write_files, *paths, *media_paths)

    def export_figure(self, scene: Scene) -> None:
        """Draw `scene` as a figure. The dialog starts with the previous figure's size."""
        # These load Qt's SVG module, which would delay the first paint.
        from cochannel_gui.ui.dialogs.figure_dialog import FigureDialog
        from cochannel_gui.ui.timeline.figure import FORMAT_NAMES, write_figure

        result = self._get_exported_result()
        scene = replace(scene, separation=result, tiers=result.tiers)
        dialog = FigureDialog(self._window, self._context.tasks, scene, self._figure_size)
        is_accepted, figure = dialog.exec(), dialog.figure
        dialog.deleteLater()
        if not is_accepted:
            return
        self._figure_size = figure.width_millimeters, figure.height_millimeters

        def write_file(path: Path, result: Separation, _: Stage, check: CancelCheck) -> str:
            scene = replace(figure.scene, separation=result)
            if Lane.TURNS in scene.lanes:  # those on screen may precede the last edit
                scene = replace(scene, turns=find_turns(result, check_cancelled=check))
            return write_figure(figure._replace(scene=scene), path, check)

        if path := self._choose_path("figure", FORMAT_NAMES):
            self._start_export(partial(write_file, path), path)
