"""Opens the label editor, and stores its text in the document."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject

from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.edits.annotation_edits import (
    delete_annotation,
    find_tier_index,
    replace_tier,
    set_annotation,
)
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.label_editor import LabelEditor
from cochannel_gui.ui.timeline.widget import Timeline

type StepHandler = Callable[[int], None]  # takes a direction, -1 or 1
_TRANSCRIPTION_HINT = "Enter: next · Shift+Enter: back · Tab: replay · Esc: leave"


class _Draft(NamedTuple):
    """`tier` and `label` are only previewed until text is stored, so both may be new."""

    tiers: tuple[Tier, ...]  # the document's, when the draft was opened or last stored
    tier: Tier
    label: Annotation
    on_step: StepHandler | None  # only in a transcription


class LabelInput(QObject):
    """Every command stores the typed text first. The editor stays open, so typing can go on."""

    def __init__(self, context: AppContext, timeline: Timeline) -> None:
        super().__init__(timeline)
        self._context, self._timeline = context, timeline
        self._document, self._state = context.document, timeline.tier_state
        self._draft: _Draft | None = None
        self.editor = LabelEditor(timeline)
        self.editor.enter_pressed.connect(self._on_enter_pressed)
        self.editor.escape_pressed.connect(self._on_escape_pressed)
        self.editor.tab_pressed.connect(self.play_label)
        self.editor.focus_lost.connect(self.finish_input)
        self.editor.window_deactivated.connect(self._store_text)
        context.input_finished.connect(self._store_text)
        context.actions.command_started.connect(self._store_text)
        context.document.opened.connect(self._close_editor)
        context.document.changed.connect(self._validate_draft)
        context.lanes.changed.connect(self._validate_draft)

    def open_label(self, tier: Tier, label: Annotation, on_step: StepHandler | None = None) -> None:
        """Edit `label` in `tier`. With `on_step`, Enter calls it, and empty text is no label."""
        if Lane.ANNOTATIONS not in self._context.lanes.visible_lanes:
            self._context.lanes.show_lanes([Lane.ANNOTATIONS], True)
        self._set_draft(_Draft(self._document.result.tiers, tier, label, on_step))
        self.editor.show_text(label.text, _TRANSCRIPTION_HINT if on_step else "")

    def play_label(self) -> None:
        """Play the time of the label that is being edited."""
        if self._draft:
            self._set_draft(self._draft)  # a command may have moved the cursor
            self._context.playback.play_source()

    def finish_input(self) -> None:
        """Store any typed text, and close the editor."""
        self._store_text()
        self._close_editor()

    def _set_draft(self, draft: _Draft) -> None:
        self._draft, tier = draft, set_annotation(draft.tier, draft.label)
        self._state.set_preview(replace_tier(draft.tiers, draft.tier, tier))
        self._state.select_label(find_tier_index(draft.tiers, draft.tier), draft.label)

    def _store_text(self) -> None:
        draft, text = self._draft, self.editor.take_modified_text()
        if draft and text is not None and text != draft.label.text:
            self._store_label(draft, draft.label._replace(text=text))

    def _store_label(self, draft: _Draft, label: Annotation) -> None:
        edit = delete_annotation if draft.on_step and not label.text else set_annotation
        tier = edit(draft.tier, label)
        tiers = replace_tier(self._document.result.tiers, draft.tier, tier)
        self._set_draft(_Draft(tiers, tier, label, draft.on_step))
        self._document.set_tiers("Type a label", tiers)

    def _close_editor(self) -> None:
        if self._draft:
            self._draft = None
            if self._timeline.window().focusWidget() is self.editor:
                self._timeline.setFocus()
            self.editor.hide()
            self._state.set_preview(None)

    def _validate_draft(self) -> None:
        """An import that ends meanwhile only appends tiers, which leaves the draft valid."""
        if not (draft := self._draft):
            return
        tiers = self._document.result.tiers
        has_same_tiers = [*map(id, tiers[: len(draft.tiers)])] == [*map(id, draft.tiers)]
        if not (has_same_tiers and self._document.is_editable):
            self._close_editor()
        elif Lane.ANNOTATIONS not in self._context.lanes.visible_lanes:
            self.finish_input()
        elif tiers is not draft.tiers:
            self._set_draft(draft._replace(tiers=tiers))

    def _on_enter_pressed(self, direction: int) -> None:
        self._store_text()
        if not (draft := self._draft):
            return
        if draft.on_step:
            draft.on_step(direction)
            return
        if draft.tier.can_insert(draft.label):  # a new label without text, as a marker
            self._store_label(draft, draft.label)
        self._close_editor()

    def _on_escape_pressed(self) -> None:
        if self._draft and self._draft.on_step:
            self._context.player.stop()
            self._store_text()
        self._close_editor()
