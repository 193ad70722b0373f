"""The open recording: its result, its undo history and its files."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, override

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from cochannel_gui.core.annotations import Tier
from cochannel_gui.core.external_separation import ExternalSeparation
from cochannel_gui.core.separation import Grouping, Separation
from cochannel_gui.edits.annotation_edits import rename_tied_tiers
from cochannel_gui.errors import escape_undecodable
from cochannel_gui.io.audio.reader import TrackChoice
from cochannel_gui.io.examples import Example
from cochannel_gui.io.file_identity import FileVersion
from cochannel_gui.pipeline.linking import replace_groupings
from cochannel_gui.settings import Settings
from cochannel_gui.ui.models.temporary_settings import differ_only_in_search, restore_search
from cochannel_gui.ui.services.tasks import pause_workers
from cochannel_gui.utils.arrays import Floats

_MAX_SYSTEM_NAME_LENGTH = 30  # in a file name
_SHARED_FIELD_NAMES = ("sources", "talker_names", "shortest_pause_seconds")


class AudioSource(NamedTuple):
    """The file that a recording was read from. `channel` and `track` count from 1."""

    path: Path
    channel: int | None = None
    track: TrackChoice = None


class SetResultCommand(QUndoCommand):
    """An undo step. Results are immutable, so undo and redo both exchange two references."""

    def __init__(self, document: Document, text: str, result: Separation) -> None:
        super().__init__(text)
        self._document = document
        self._inactive_result = result

    @override
    def redo(self) -> None:
        result, self._inactive_result = self._inactive_result, self._document.persistent_result
        self._document.apply_undo_step(result)

    @override
    def undo(self) -> None:
        self.redo()


class Document(QObject):
    """Holds the current result (B), and optionally a reference result (A) and a preview.

    While the settings are temporary, changes to them and to the search are neither undo steps nor
    unsaved work. All other edits are both, and are stored with the settings from before.
    """

    opened = Signal()
    items_renumbered = Signal(object)  # the result displayed until now; precedes `changed`
    changed = Signal()
    result_replaced = Signal()  # follows `changed`, except for the progress of a regrouping
    edited = Signal()  # by the user, unlike the progress of analysis or of a regrouping

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.undo_stack = QUndoStack(self)
        self.audio_source: AudioSource | None = None
        self.example: Example | None = None  # if the recording was opened as one
        self.project_path: Path | None = None  # where Save writes
        self.project_version: FileVersion | None = None  # of that file, as last read or written
        self.revision = 0  # incremented by every edit, undo and redo
        self.reference_result: Separation | None = None
        self.is_showing_reference = False
        self.previous_result: Separation | None = None  # before the last undo step
        # With estimated streams while the result has ideal ones, and the reverse.
        self.alternate_streams_result: Separation | None = None
        # From a change until its first regrouped section. Derived views wait for that.
        self.is_awaiting_grouping = False
        self._result: Separation | None = None
        self._preview: Separation | None = None
        self._base_result: Separation | None = None  # what temporary settings are applied to
        self._undo_settings: Settings | None = None  # from before the latest temporary changes

    @property
    def is_open(self) -> bool:
        """Whether there is a result. The other properties need one."""
        return self._result is not None

    @property
    def is_analyzed(self) -> bool:
        """Whether a recording is open and its analysis is complete."""
        return self.is_open and self.result.is_complete

    @property
    def is_editable(self) -> bool:
        """Whether edits are accepted. The reference result is read-only."""
        return self.is_analyzed and not self.is_showing_reference

    @property
    def is_modified(self) -> bool:
        """Whether there are unsaved changes."""
        return not self.undo_stack.isClean()

    @property
    def is_disposable(self) -> bool:
        """Whether this is a bundled example with none of the user's work, saved or unsaved."""
        has_work = self.project_path or self.reference_result or self.is_modified
        return self.example is not None and not has_work

    @property
    def has_temporary_settings(self) -> bool:
        """Whether `set_temporary_settings` is in effect."""
        return self._base_result is not None

    @property
    def is_previewing(self) -> bool:
        """Whether a generation of a replayed search is displayed instead of the result."""
        return self._preview is not None

    @property
    def is_showing_external(self) -> bool:
        """Whether another system's outputs are displayed, to which no setting or search applies."""
        return self.is_showing_reference and isinstance(self.reference_result, ExternalSeparation)

    @property
    def result(self) -> Separation:
        """The current result, which edits change."""
        assert self._result is not None
        return self._result

    @property
    def persistent_result(self) -> Separation:
        """The result without any temporary settings, which Save writes."""
        return restore_search(self.result, self._base_result) if self._base_result else self.result

    @property
    def displayed_result(self) -> Separation:
        """What is drawn and played: the reference result, the preview or the result."""
        return (self.is_showing_reference and self.reference_result) or self._preview or self.result

    @property
    def displayed_result_without_preview(self) -> Separation:
        """The reference result if it is displayed, or else the result."""
        return (self.is_showing_reference and self.reference_result) or self.result

    @property
    def compared_result(self) -> Separation | None:
        """The result against which streams of the displayed one are marked as changed."""
        if self.is_showing_reference:
            return self._preview or self.result
        return self.reference_result or self.previous_result

    @property
    def file_stem(self) -> str:
        """The stem to suggest in file dialogs."""
        return escape_undecodable((self.project_path or Path(self.result.recording.name)).stem)

    @property
    def export_stem(self) -> str:
        """`file_stem`, followed by the name of another system while its outputs are displayed."""
        result = self.displayed_result
        if not isinstance(result, ExternalSeparation):
            return self.file_stem
        name = re.sub(r"\W+", "_", result.system_name[:_MAX_SYSTEM_NAME_LENGTH])
        return f"{self.file_stem}-{name}"

    def open_result(
        self,
        result: Separation,
        audio_source: AudioSource | None = None,
        project_path: Path | None = None,
        project_version: FileVersion | None = None,
        example: Example | None = None,
    ) -> None:
        """Replace the whole document. The caller first cancels the old one's tasks."""
        self.audio_source, self.example = audio_source, example
        self._base_result, self._undo_settings = self._base_result and result, None
        self.project_path, self.project_version = project_path, project_version
        self.reference_result = self.previous_result = self.alternate_streams_result = None
        self._result, self._preview, self.is_showing_reference = result, None, False
        self.opened.emit()
        self.undo_stack.clear()
        self.set_result(result)

    def set_result(self, result: Separation) -> None:
        """Replace and display the result, without an undo step."""
        old_result = self.displayed_result
        self._result, self._preview, self.is_showing_reference = result, None, False
        self._update_external_reference()
        self.is_awaiting_grouping = result.is_complete and bool(result.pending_section_indices)
        with pause_workers():  # or each task that a slot starts would slow the next slots
            self.items_renumbered.emit(old_result)
            self.changed.emit()
            self.result_replaced.emit()

    def _update_external_reference(self) -> None:
        """Another system's outputs are scored and labeled like the result, also after a change."""
        reference = self.reference_result
        if isinstance(reference, ExternalSeparation):
            values = {name: getattr(self.result, name) for name in _SHARED_FIELD_NAMES}
            if any(getattr(reference, name) is not value for name, value in values.items()):
                self.reference_result = replace(reference, **values)

    def apply_edit(self, result: Separation) -> None:
        """Replace the result as the user's own change, without an undo step."""
        self.revision += 1
        self.set_result(result)
        self.edited.emit()

    def apply_undo_step(self, result: Separation) -> None:
        """Replace the persistent result. Any temporary settings stay in effect."""
        self.previous_result, self._undo_settings = self.result, None
        if self._base_result:
            self._base_result, result = result, replace(result, settings=self.result.settings)
        self.apply_edit(result)

    def _is_temporary_change(self, result: Separation) -> bool:
        return self.has_temporary_settings and differ_only_in_search(result, self.result)

    def commit_edit(self, text: str, result: Separation) -> None:
        """Replace the result in an undo step named `text`, unless the change is temporary."""
        if self._is_temporary_change(result):
            self._undo_settings = self._undo_settings or self.result.settings
            self.previous_result = self.result
            self.apply_edit(result)
            return
        if self._base_result:
            result = restore_search(result, self._base_result)
        self.undo_stack.push(SetResultCommand(self, text, result))

    def can_undo(self) -> bool:
        """Whether there is a temporary change or an undo step."""
        return self._undo_settings is not None or self.undo_stack.canUndo()

    def undo_edit(self) -> None:
        """Undo the temporary changes since the last undo step, or else that step."""
        if self._undo_settings:
            self.set_temporary_settings(self._undo_settings)
        else:
            self.undo_stack.undo()

    def apply_regrouping(self, result: Separation, section_indices: set[int]) -> None:
        """Take `result`, which is the current one with these sections searched."""
        if self.reference_result is self._result:
            self.reference_result = result
        groupings = {index: result.groupings[index] for index in section_indices}
        self._preview = self._preview and replace_groupings(self._preview, groupings)
        self._result, self.is_awaiting_grouping = result, False
        with pause_workers():
            self.changed.emit()

    def abandon_regrouping(self) -> None:
        """Stop waiting for a regrouping that failed or was cancelled."""
        if self.is_awaiting_grouping:
            self.is_awaiting_grouping = False
            self.changed.emit()

    def set_reference(self, result: Separation | None, is_shown: bool = False) -> None:
        """Set the reference result, and whether it is displayed instead of the result."""
        old_result = self.displayed_result
        self.reference_result, self.is_showing_reference = result, is_shown
        self._update_external_reference()
        self.items_renumbered.emit(old_result)
        self.changed.emit()

    def show_reference(self, is_shown: bool) -> None:
        """Display the reference result, or else the result."""
        self.set_reference(self.reference_result, is_shown)

    def set_preview(self, section_index: int, grouping: Grouping) -> None:
        """Display one section with `grouping`, without changing the result."""
        self._preview = replace_groupings(self.result, {section_index: grouping})
        self.changed.emit()

    def clear_preview(self) -> None:
        """Display the result again."""
        if self._preview:
            self._preview = None
            self.changed.emit()

    def mark_modified(self) -> None:
        """Record that there are unsaved changes outside the undo history."""
        self.undo_stack.resetClean()

    def _commit_property(self, text: str, result: Separation) -> None:
        """During analysis there is no undo step, since undoing it would lose later sections."""
        if self.is_analyzed or self._is_temporary_change(result):
            self.commit_edit(text, result)
        else:
            self.apply_edit(result)
            self.mark_modified()

    def set_settings(self, text: str, settings: Settings) -> None:
        """Change the settings in an undo step named `text`."""
        self._commit_property(text, replace(self.result, settings=settings))

    def set_temporary_settings(self, settings: Settings) -> None:
        """Search with `settings`, and complete any search that was stopped.

        Until `restore_settings`, all changes of the settings are temporary, in any document.
        """
        self._base_result, self.previous_result = self.persistent_result, None
        self._undo_settings = None
        groupings = tuple(
            replace(grouping, settings=None)
            if len(grouping.best_fitness) < len(grouping.generations)
            else grouping
            for grouping in self.result.groupings
        )
        self.set_result(replace(self.result, settings=settings, groupings=groupings))

    def restore_settings(self) -> None:
        """Return to the settings from before `set_temporary_settings`."""
        result, self._base_result, self.previous_result = self.persistent_result, None, None
        self._undo_settings = None
        self.set_result(result)

    def set_talker_names(self, names: tuple[str, str]) -> None:
        """Rename the talkers, and the tiers that are tied to them."""
        tiers = rename_tied_tiers(self.result.tiers, self.result.talker_names, names)
        result = replace(self.result, talker_names=names, tiers=tiers)
        self._commit_property("Name the talkers", result)

    def set_shortest_pause(self, seconds: float) -> None:
        """Set the shortest silence that ends a turn."""
        result = replace(self.result, shortest_pause_seconds=seconds)
        self._commit_property("Change the shortest pause", result)

    def set_tiers(self, text: str, tiers: tuple[Tier, ...]) -> None:
        """Change the annotation tiers in an undo step named `text`."""
        self._commit_property(text, replace(self.result, tiers=tiers))

    def set_sources(self, sources: tuple[Floats, Floats]) -> None:
        """Set the two clean sources, at 16 kHz."""
        self._commit_property("Load clean sources", replace(self.result, sources=sources))
