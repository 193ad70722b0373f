"""The models and services that all parts of the window share."""

from PySide6.QtCore import QObject, Signal

from cochannel_gui.settings import PRESET_STAGES, Preset
from cochannel_gui.ui.models.brush import Brush
from cochannel_gui.ui.models.document import Document
from cochannel_gui.ui.models.edit_preview import EditPreview
from cochannel_gui.ui.models.item_table_model import ItemTableModel
from cochannel_gui.ui.models.lane_state import LaneState
from cochannel_gui.ui.models.notice_list import NoticeKind, NoticeList
from cochannel_gui.ui.models.playback_settings import PlaybackSettings
from cochannel_gui.ui.models.score_model import ScoreModel
from cochannel_gui.ui.models.search_replay import SearchReplay
from cochannel_gui.ui.models.selection import Selection
from cochannel_gui.ui.models.turn_model import TurnModel
from cochannel_gui.ui.models.view_state import ViewState
from cochannel_gui.ui.playback.playback_controller import PlaybackController
from cochannel_gui.ui.playback.player import Player
from cochannel_gui.ui.services.input_barrier import InputBarrier
from cochannel_gui.ui.services.tasks import TaskId, TaskKey, TaskManager
from cochannel_gui.ui.widgets.action_registry import ActionRegistry


class AppContext(QObject):
    """Creates one of each model and service, and connects them."""

    status_message = Signal(str)  # for the status bar
    input_finished = Signal()  # commits any typed text, and gives the timeline the focus
    time_entry_requested = Signal()  # gives the selection's start field the focus
    reveal_requested = Signal(float, float)  # scrolls the timeline to this time, in seconds

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tasks = TaskManager(self)
        self._edit_barrier = InputBarrier(self.tasks, TaskKey.EDIT)
        self.document = Document(self)
        self.edit_preview = EditPreview(self.document, self.tasks)
        self.selection = Selection(self.document)
        self.view = ViewState(self)
        self.lanes = LaneState(self)
        self.brush = Brush(self)
        self.score_model = ScoreModel(self.document, self.view, self.tasks)
        self.playback_settings = PlaybackSettings(self)
        self.player = Player(self.tasks)
        self.playback = PlaybackController(
            self.player,
            self.document,
            self.selection,
            self.view,
            self.playback_settings,
            self.score_model,
        )
        self.search_replay = SearchReplay(self.document, self.selection, self.tasks)
        self.table_model = ItemTableModel(self.document, self.view, self.tasks)
        self.turn_model = TurnModel(self.document, self.tasks)
        self.actions = ActionRegistry(self.tasks)
        self.notices = NoticeList(self)
        self._preset = Preset.DEFAULT  # the latest that the result has had
        self.document.result_replaced.connect(self._follow_preset)
        self._connect_notices()
        for signal in (
            self.document.changed,
            self.document.undo_stack.indexChanged,
            self.selection.items_changed,
            self.selection.cursor_moved,
            self.view.changed,
            self.lanes.changed,
            self.playback_settings.changed,
            self.search_replay.changed,
            self.player.playing_changed,
            self.tasks.changed,
        ):
            signal.connect(self.actions.refresh_states)

    def _follow_preset(self) -> None:
        """A preset includes its stage, also if it arrives by opening a document or by undo."""
        preset = self.document.result.settings.preset
        if preset not in (None, self._preset) and not self.document.has_temporary_settings:
            self._preset = preset
            self.reset_stage()

    def reset_stage(self) -> None:
        """Choose the stage of the preset that the result has, or had last."""
        self.view.set_stage(PRESET_STAGES[self._preset])

    def _connect_notices(self) -> None:
        """A task's error stays until the task restarts, and a refusal until the next action."""
        self.tasks.failed.connect(self.notices.add_notice)
        self.tasks.started.connect(lambda task_id: self.notices.remove_notices(task_id))
        self.actions.command_refused.connect(self.show_refusal)
        for signal in (
            self.actions.command_started,
            self.selection.cursor_moved,
            self.document.edited,
        ):
            signal.connect(self._remove_refusals)
        self.document.opened.connect(self._remove_document_notices)

    def show_refusal(self, message: str) -> None:
        """Explain why a command or an entry was not accepted."""
        self.notices.add_notice(message, NoticeKind.REFUSAL)

    def shut_down(self, timeout_seconds: float) -> None:
        """End all tasks and playback, and wait up to `timeout_seconds` for their threads."""
        self.search_replay.end_preview()
        self.tasks.shut_down(timeout_seconds)
        self.document.undo_stack.blockSignals(True)  # it emits even while it is destroyed

    def _remove_refusals(self) -> None:
        self.notices.remove_notices(NoticeKind.REFUSAL, TaskId(TaskKey.EDIT))

    def _remove_document_notices(self) -> None:
        for cause in self.notices.causes:
            if not (isinstance(cause, TaskId) and cause.key in (TaskKey.EXPORT, TaskKey.BATCH)):
                self.notices.remove_notices(cause)
