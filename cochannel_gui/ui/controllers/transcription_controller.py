"""Goes through the turns, playing each one while its text is typed."""

from functools import partial

from cochannel_gui.core.annotations import Annotation
from cochannel_gui.core.turns import Turn
from cochannel_gui.edits.transcript import TranscriptEntries, choose_transcript_tier
from cochannel_gui.errors import CochannelError
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.controllers.label_input import LabelInput
from cochannel_gui.ui.models.view_state import TALKER_SOURCES
from cochannel_gui.ui.timeline.widget import Timeline

_VIEW_MARGIN_SECONDS = 0.3


class TranscriptionController:
    """Each turn's text is one undo step."""

    def __init__(self, context: AppContext, timeline: Timeline, label_input: LabelInput) -> None:
        self._context, self._timeline, self._input = context, timeline, label_input

    def start_transcription(self) -> None:
        """Start at the turn in the selected time, or else at or after the cursor."""
        time_range = self._context.selection.time_range_or_cursor
        turns = self._context.turn_model.get_current_turns()
        entries = TranscriptEntries(self._context.document.result, turns)
        if not (entry := entries.find_entry(*time_range)):
            raise CochannelError("There is no turn at or after the cursor.")
        self._open_entry(entry)

    def _open_entry(self, entry: Turn) -> None:
        (start, end, talker_index), view = entry, self._context.view
        tier = choose_transcript_tier(self._context.document.result, talker_index)
        label = tier.find_annotation(start, end) or Annotation(start, end, "")
        view_range = start - _VIEW_MARGIN_SECONDS, end + _VIEW_MARGIN_SECONDS
        if view_range[1] - view_range[0] > self._timeline.duration_seconds:
            self._timeline.show_range(*view_range)
        self._timeline.reveal_range(start, end)
        if view.playback_source == TALKER_SOURCES[1 - talker_index]:  # who may be silent here
            view.set_playback_source(TALKER_SOURCES[talker_index])
        self._input.open_label(tier, label, partial(self._step, entry))
        self._input.play_label()

    def _step(self, entry: Turn, direction: int) -> None:
        # Typing changes no turn, so `get_current_turns` would only repeat work.
        entries = TranscriptEntries(self._context.document.result, self._context.turn_model.turns)
        if adjacent_entry := entries.find_adjacent_entry(entry, direction):
            self._open_entry(adjacent_entry)
        else:
            # The editor stays open, or the next sentence would run the single-key commands.
            position = "last" if direction > 0 else "first"
            self._context.status_message.emit(f"This is the {position} turn. Esc leaves.")
