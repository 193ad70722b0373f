"""Adds, edits, selects and removes labels."""

import math
from bisect import bisect_left, bisect_right
from operator import attrgetter

from PySide6.QtWidgets import QWidget

from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.edits.annotation_edits import (
    choose_default_tier,
    delete_annotation,
    move_edge,
    remove_annotations,
    replace_tier,
)
from cochannel_gui.errors import CochannelError
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.controllers.label_input import LabelInput
from cochannel_gui.ui.controllers.tier_controller import TierController
from cochannel_gui.ui.controllers.transcription_controller import TranscriptionController
from cochannel_gui.ui.models.selection import TimeRange
from cochannel_gui.ui.timeline.widget import Timeline

_ANNOTATION_HIT_RADIUS_SECONDS = 0.02
_MAX_TRIMMED_FRACTION = 0.2  # of the selected time, at each end where it overlaps a neighbor


def _trim_to_neighbors(tier: Tier, start: float, end: float) -> TimeRange:
    margin = _MAX_TRIMMED_FRACTION * (end - start)
    ends = [label.end for label in tier.find_annotations(start, start + margin)]
    starts = [label.start for label in tier.find_annotations(end - margin, end)]
    return (
        max((time for time in ends if time <= start + margin), default=start),
        min((time for time in starts if time >= end - margin), default=end),
    )


class AnnotationController:
    """Each command is one undo step. It expects that `input` has been finished."""

    def __init__(self, context: AppContext, window: QWidget, timeline: Timeline) -> None:
        self._timeline, self._state = timeline, timeline.tier_state
        self._document, self._selection = context.document, context.selection
        self.input = LabelInput(context, timeline)
        self.tiers = TierController(context, window, self._state)
        self.transcription = TranscriptionController(context, timeline, self.input)

    def _open_label(self, tier: Tier, label: Annotation) -> None:
        if label.end < self._timeline.start_seconds or label.start > self._timeline.end_seconds:
            self._timeline.reveal_range(label.start, label.start)
        self.input.open_label(tier, label)

    def add_annotation(self) -> None:
        """Type a label for the selected time or the cursor, in the active tier if it fits there."""
        start, end = self._selection.time_range_or_cursor
        if tier := self._state.active_tier:
            existing_label = tier.find_annotation(start, end)
            label = existing_label or Annotation(*_trim_to_neighbors(tier, start, end), "")
            if existing_label or tier.can_insert(label):
                self._open_label(tier, label)
                return
        label = Annotation(start, end, "")
        self._open_label(choose_default_tier(self._state.tiers, label), label)

    def edit_annotation(self) -> None:
        """Edit the selected label, or the active tier's interval at the cursor, or a new label."""
        tier, cursor = self._state.active_tier, self._selection.cursor_seconds
        duration = self._document.result.recording.duration_seconds
        if tier and self._state.label:
            self._open_label(tier, self._state.label)
        elif tier and not (tier.is_point_tier or self._selection.time_range) and cursor < duration:
            # A cursor on an edge is in the interval that starts there.
            start, end = tier.find_adjacent_edges(math.nextafter(cursor, math.inf))
            empty_label = Annotation(max(start, 0.0), min(end, duration), "")
            self._open_label(tier, tier.find_annotation(start, end) or empty_label)
        else:
            self.add_annotation()

    def delete_annotation(self) -> None:
        """Delete the selected label."""
        if (tier := self._state.active_tier) and (label := self._state.label):
            tiers = replace_tier(self._state.tiers, tier, delete_annotation(tier, label))
            self._document.set_tiers("Delete a label", tiers)

    def remove_annotations(self) -> None:
        """Remove the annotations of all tiers that touch the selected time or the cursor."""
        cursor, radius = self._selection.cursor_seconds, _ANNOTATION_HIT_RADIUS_SECONDS
        start, end = cursor - radius, cursor + radius
        if time_range := self._selection.time_range:  # a selected label's neighbors are outside it
            start, end = math.nextafter(time_range[0], math.inf), math.nextafter(time_range[1], 0)
        tiers = remove_annotations(self._state.tiers, start, end)
        if tiers == self._state.tiers:
            raise CochannelError("Put the cursor on a label, or select the time around some.")
        self._document.set_tiers("Remove labels", tiers)

    def move_boundary(self) -> None:
        """Fit a label to the selected time, or else move the nearest edge to the cursor."""
        tier, (start, end) = self._state.active_tier, self._selection.time_range_or_cursor
        if not tier or (edge := tier.find_nearest_edge(start)) is None:
            raise CochannelError("The active tier has no boundary.")
        if start == end or tier.is_point_tier:
            new_tier, _ = move_edge(tier, edge, start)
        else:
            overlaps = {
                a: min(a.end, end) - max(a.start, start) for a in tier.find_annotations(start, end)
            }
            if max(overlaps.values(), default=0) <= 0:
                raise CochannelError("The selected time overlaps no label of the active tier.")
            label = max(overlaps, key=overlaps.__getitem__)
            new_tier, _ = move_edge(move_edge(tier, label.start, start)[0], label.end, end)
        if new_tier != tier:
            self._document.set_tiers(
                "Move a boundary", replace_tier(self._state.tiers, tier, new_tier)
            )

    def select_adjacent_annotation(self, direction: int) -> None:
        """Select the active tier's previous (`direction` -1) or next (1) label."""
        labels = tier.annotations if (tier := self._state.active_tier) else ()
        label, get_start = self._state.label, attrgetter("start")
        seconds = label.start if label else self._selection.cursor_seconds
        bisect = bisect_right if label and direction > 0 else bisect_left
        index = bisect(labels, seconds, key=get_start) - (direction < 0)
        if labels:
            label = labels[min(max(index, 0), len(labels) - 1)]
            self._state.select_label(self._state.active_index, label)
            self._timeline.reveal_range(label.start, label.end)
