"""Brings the document, the view and the selection into the state of a step of the tour."""

from PySide6.QtCore import QObject, Signal

from cochannel_gui.auditory.filterbank import CENTER_FREQUENCIES, FRAME_RATE
from cochannel_gui.core.separation import Separation
from cochannel_gui.edits.items import Item
from cochannel_gui.pipeline.masks import compute_segment_talkers, compute_segment_unit_talkers
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.lane_state import TALKER_LANES
from cochannel_gui.ui.models.view_state import PlaybackSource
from cochannel_gui.ui.panels.panel_id import PanelId
from cochannel_gui.ui.panels.tour_steps import TourAudio, TourItem, TourStep
from cochannel_gui.ui.services.tasks import TaskKey
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.utils.arrays import sum_by_id

_EXAMPLE_CHANNEL_INDEX = 40
_MIN_FRICATIVE_HERTZ = 3000


def find_tour_item(separation: Separation, section_index: int, kind: TourItem) -> Item | None:
    """Return the section's best item of `kind`, if it has any.

    The best fricative is the segment with the most energy above _MIN_FRICATIVE_HERTZ.
    """
    section = separation.sections[section_index]
    if kind == TourItem.STREAM:
        energies = section.stream_energy * section.is_active
    else:
        unit_energy = section.energy * (CENTER_FREQUENCIES > _MIN_FRICATIVE_HERTZ)
        is_assigned = kind == TourItem.ASSIGNED_FRICATIVE
        if is_assigned:
            unit_energy *= compute_segment_unit_talkers(separation, section_index) != UNASSIGNED
        energies = sum_by_id(section.segment_units, unit_energy, section.segment_count)
        has_talker = compute_segment_talkers(separation, section_index) != UNASSIGNED
        energies = energies * (has_talker == is_assigned)
    if not energies.any():
        return None
    return Item(section_index, int(energies.argmax()), kind != TourItem.STREAM)


class TourSetup(QObject):
    """A step is set up in stages, which wait for the example, its analysis and its grouping."""

    range_requested = Signal(float, float)  # the section's start and end in seconds

    def __init__(self, context: AppContext, parent: QObject) -> None:
        super().__init__(parent)
        self._context, self._document, self._tasks = context, context.document, context.tasks
        self._step: TourStep | None = None
        self._needs_example = self._needs_selection = False
        self._prepared_recording: object = None  # which has the step's settings

    def start_step(self, step: TourStep) -> None:
        """Set the view for `step`, and as much of the rest as is possible now."""
        self._step, self._needs_example, self._prepared_recording = step, True, None
        view = self._context.view
        self._context.player.stop()
        view.hide_grouping(step.hides_grouping)
        view.set_layer(step.layer)
        view.set_stage(step.stage)
        view.show_segments(step.shows_segments)
        view.set_playback_source(PlaybackSource.MIXTURE)
        view.set_channel(_EXAMPLE_CHANNEL_INDEX if TourAudio.CHANNEL in step.audio else None)
        view.set_edge_scale(0)
        view.set_local_criterion(0)
        self._context.lanes.show_lanes(TALKER_LANES, step.shows_talker_lanes)
        self.continue_step()

    def end_tour(self) -> None:
        """Restore the settings from before the tour, and what only the tour changes in the view."""
        self._step = None
        self._context.view.hide_grouping(False)
        self._context.view.set_local_criterion(0)
        self._document.restore_settings()

    def open_example(self) -> None:
        """Open the step's example as the File menu does, which guards unsaved work."""
        assert self._step
        self._context.actions[f"example_{self._step.example_name}"].trigger()

    def continue_step(self) -> None:
        """Do the stages that are due. A recording that the user opens stays until the next step."""
        step, document = self._step, self._document
        if step is None or self._tasks.is_running(TaskKey.OPEN):
            return
        if self._needs_example:
            self._needs_example = False
            self._tasks.wait_for_result(TaskKey.EDIT)
            if document.is_disposable and document.example != step.example:
                self.open_example()
                return
        if self._prepared_recording is not document.result.recording:
            self._prepared_recording, self._needs_selection = document.result.recording, True
            document.set_temporary_settings(step.settings)
        is_waiting = self._tasks.is_running(TaskKey.ANALYZE) or document.is_awaiting_grouping
        if self._needs_selection and document.is_analyzed and not is_waiting:
            self._needs_selection = False
            self._select_item(step)

    def _select_item(self, step: TourStep) -> None:
        """Show the whole section. The Ear panel needs the cursor in a stream, selected or not."""
        selection, result = self._context.selection, self._document.result
        self._context.search_replay.end_preview()  # which starts after an analysis
        index = selection.section_index
        section = result.sections[index]
        self.range_requested.emit(section.start / FRAME_RATE, section.stop / FRAME_RATE)
        kind = step.item or (TourItem.STREAM if PanelId.AUDITORY in step.panels else None)
        item = find_tour_item(result, index, kind) if kind else None
        frame = sum(item.get_frame_range(result)) / 2 if item else section.start
        selection.set_cursor(frame / FRAME_RATE)
        selection.select_items([item] if item and step.item else [])
