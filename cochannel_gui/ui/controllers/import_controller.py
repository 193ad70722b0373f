"""Imports annotations, ranges and sources, and replaces the streams by imported or ideal ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from cochannel_gui.core.annotations import Tier
from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Separation
from cochannel_gui.edits.annotation_edits import add_tiers
from cochannel_gui.edits.corrections import has_same_corrections
from cochannel_gui.edits.pitch_edits import analyze_with_pitch_tracks
from cochannel_gui.edits.range_edits import assign_ranges
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.audio.search import AUDIO_SUFFIXES
from cochannel_gui.io.datasets import read_sources
from cochannel_gui.io.labels.imported_tiers import remove_copies, remove_derived_tiers
from cochannel_gui.io.labels.reader import read_tiers
from cochannel_gui.io.labels.speaker_ranges import (
    TierChoice,
    build_range_assignments,
    list_speaker_tiers,
    match_tiers,
)
from cochannel_gui.io.pitch.reader import read_pitch_tracks
from cochannel_gui.pipeline.analysis import analyze_sections
from cochannel_gui.pipeline.linking import build_separation, replace_analysis
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.pipeline.turns import find_turns
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.dialogs.file_dialogs import choose_files
from cochannel_gui.ui.services.tasks import Task, TaskId, TaskKey

_LABEL_SUFFIXES = (".TextGrid", ".eaf", ".rttm", ".txt", ".csv", ".tsv")
_PITCH_SUFFIXES = (".csv", ".tsv", ".txt", ".f0", ".Pitch", ".PitchTier")
_REPLACE_STREAMS_ID = TaskId(TaskKey.REPLACE_STREAMS)


def _read_user_tiers(path: Path, result: Separation, task: Task) -> list[Tier]:
    """Return the tiers of `path`, except those that an export of `result` derives."""
    tiers = read_tiers(path, result.recording.name, result.talker_names)
    result = search_pending_sections(result, task.check_cancelled)
    turns = find_turns(result, check_cancelled=task.check_cancelled)
    return remove_derived_tiers(tiers, result, turns)


def _read_speaker_tiers(
    path: Path, result: Separation, task: Task
) -> tuple[list[Tier], TierChoice]:
    """Return the tiers that can be a talker's, and those that best match the present turns."""
    if not (tiers := list_speaker_tiers(result, read_tiers(path, result.recording.name))):
        raise CochannelError(
            f"{path} has no interval within the recording's "
            f"{result.recording.duration_seconds:g} s."
        )
    turns = find_turns(result, check_cancelled=task.check_cancelled)
    return tiers, match_tiers(result, tiers, turns)


def _iter_with_progress[Item](items: Sequence[Item], task: Task) -> Iterator[Item]:
    for index, item in enumerate(items):
        task.report_progress(index / len(items))
        yield item


class ImportController:
    """Each import reads in the background, and then makes one undo step."""

    def __init__(self, context: AppContext, window: QWidget) -> None:
        self._context, self._window, self._document = context, window, context.document
        self._streams_undo_index = 0  # of the last step that replaced the streams
        context.document.undo_stack.indexChanged.connect(self._on_undo_index_changed)

    def _on_undo_index_changed(self, undo_index: int) -> None:
        if undo_index < self._streams_undo_index:
            self._streams_undo_index = 0
            self._context.notices.remove_notices(_REPLACE_STREAMS_ID)

    def import_annotations(self) -> None:
        """Add the tiers of an annotation file, except those that the project already has."""
        result = self._document.result

        def on_read(tiers: list[Tier]) -> None:
            old_tiers = self._document.result.tiers
            if new_tiers := remove_copies(tiers, old_tiers):
                self._document.set_tiers("Import labels", add_tiers(old_tiers, new_tiers))
            else:
                self._context.status_message.emit("The project already has all of these tiers")

        if paths := choose_files(self._window, "Import tiers", "Labels", _LABEL_SUFFIXES):
            self._context.tasks.start(
                TaskKey.IMPORT_ANNOTATIONS,
                partial(_read_user_tiers, paths[0], result),
                on_read,
                title="Importing",
            )

    def import_ranges(self) -> None:
        """Assign time to the talkers by two tiers of an annotation file, which the user chooses."""
        result, context = self._document.displayed_result, self._context
        if paths := choose_files(self._window, "Import who speaks when", "Labels", _LABEL_SUFFIXES):
            context.tasks.start(
                TaskKey.IMPORT_ANNOTATIONS,
                partial(_read_speaker_tiers, paths[0], result),
                # As a command, its dialog keeps another document from opening.
                lambda match: context.actions.run_command(partial(self._choose_tiers, *match)),
                title="Importing",
            )

    def _choose_tiers(self, tiers: list[Tier], best_choice: TierChoice) -> None:
        # This import would delay the first paint.
        from cochannel_gui.ui.dialogs.range_import_dialog import RangeImportDialog

        talker_names, tier_names = self._document.result.talker_names, [t.name for t in tiers]
        dialog = RangeImportDialog(self._window, talker_names, tier_names, best_choice)
        if dialog.exec():
            self._start_assigning(tiers, dialog.choice, dialog.non_speech_box.isChecked())
        dialog.deleteLater()

    def _start_assigning(
        self, tiers: list[Tier], choice: TierChoice, marks_non_speech: bool
    ) -> None:
        document, result = self._document, self._document.result

        def assign_tiers(task: Task) -> Separation:
            assignments = build_range_assignments(result, tiers, choice, marks_non_speech)
            if not assignments:
                raise CochannelError("The two tiers cover the same time, so none is assigned.")
            return assign_ranges(result, _iter_with_progress(assignments, task))

        self._context.tasks.start(
            TaskKey.EDIT,
            assign_tiers,
            lambda edited: document.commit_edit(
                "Import who speaks when", replace_analysis(document.result, edited)
            ),
            title="Assigning",
        )

    def import_sources(self) -> None:
        """Load the two clean sources, chosen together or in turn."""
        paths = choose_files(
            self._window, "Import clean sources", "Audio", AUDIO_SUFFIXES, allows_multiple=True
        )
        if len(paths) == 1:
            paths += choose_files(
                self._window, "Import the other clean source", "Audio", AUDIO_SUFFIXES
            )
        recording = self._document.result.recording
        if paths:
            self._context.tasks.start(
                TaskKey.IMPORT_SOURCES,
                lambda _: read_sources(tuple(paths), recording),
                self._document.set_sources,
                title="Loading sources",
            )

    def import_pitch(self) -> None:
        """Replace the streams by ones that follow other programs' pitch tracks."""
        title = "Import one or two talkers' pitch"
        if paths := choose_files(
            self._window, title, "Pitch", _PITCH_SUFFIXES, allows_multiple=True
        ):
            self._start_pitch_import(paths)

    def _start_pitch_import(self, paths: Sequence[Path]) -> None:
        result, text = self._document.result, "Import pitch"

        def build_sections(task: Task) -> Iterable[Section]:
            tracks = read_pitch_tracks(paths, result.recording.frame_count, task.send_update)
            return analyze_with_pitch_tracks(result, tracks)

        def on_analyzed(analyzed_result: Separation) -> None:
            if has_same_corrections(result, self._document.result):
                self._commit_streams(text, analyzed_result)
            else:  # `analyzed_result` lacks the ranges and the paint that were added meanwhile
                self._start_pitch_import(paths)

        self._start_replacing_streams(text, build_sections, False, on_analyzed)

    def toggle_ideal_streams(self) -> None:
        """Switch between estimated and ideal streams. Each kind keeps its edits."""
        result, alternate = self._document.result, self._document.alternate_streams_result
        ground_truth = self._context.score_model.ground_truth
        are_ideal = not result.has_ideal_streams
        text = "Use ideal streams" if are_ideal else "Use estimated streams"
        commit = partial(self._commit_streams, text)
        if (
            alternate
            and alternate.has_ideal_streams == are_ideal
            and alternate.sources is result.sources
        ):
            commit(alternate)
        elif not are_ideal:
            self._start_replacing_streams(
                text, lambda _: analyze_sections(result.recording), are_ideal, commit
            )
        elif ground_truth:
            self._start_replacing_streams(
                text,
                lambda _: map(ground_truth.build_ideal_section, result.sections),
                are_ideal,
                commit,
            )

    def _start_replacing_streams(
        self,
        text: str,
        build_sections: Callable[[Task], Iterable[Section]],
        are_ideal: bool,
        on_built: Callable[[Separation], None],
    ) -> None:
        """`build_sections` runs in a worker, and may send notes for the user as updates."""
        result = self._document.result

        def build_result(task: Task) -> Separation:
            sections = []
            for section in build_sections(task):
                task.report_progress(section.stop / result.analyzed_frame_count)
                sections.append(section)
            linked_result = build_separation(result.recording, sections, result.settings)
            return replace(linked_result, has_ideal_streams=are_ideal)

        self._context.tasks.start(
            TaskKey.REPLACE_STREAMS,
            build_result,
            on_built,
            on_update=lambda note: self._context.notices.add_notice(note, _REPLACE_STREAMS_ID),
            title=text,
        )

    def _commit_streams(self, text: str, analyzed_result: Separation) -> None:
        document = self._document
        if analyzed_result.has_ideal_streams != document.result.has_ideal_streams:
            document.alternate_streams_result = document.result
        self._context.selection.select_items([])
        document.commit_edit(text, replace_analysis(document.result, analyzed_result))
        self._streams_undo_index = document.undo_stack.index()
