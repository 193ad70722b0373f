"""How the document is displayed and played. None of it is saved with a project."""

from enum import StrEnum

from PySide6.QtCore import QObject, Signal

from cochannel_gui.settings import Stage
from cochannel_gui.ui.models.exercise_answers import ExerciseAnswers


class Layer(StrEnum):
    """What the cochleagram is colored by. resources/tour.toml uses the values."""

    STREAMS = "streams"
    TALKERS = "talkers"
    ENERGY = "plain"
    IDEAL_MASK = "ideal"
    ERRORS = "errors"
    DIFFERENCES = "differences"
    COMPLEMENTS = "complements"
    EDGES = "edges"
    UNVOICED_PAIRS = "silent"
    ANSWERS = "answers"


class PlaybackSource(StrEnum):
    """What Play plays."""

    MIXTURE = "mixture"
    TALKER_1 = "talker1"
    TALKER_2 = "talker2"
    STEREO = "stereo"  # the first talker on the left, and the second on the right


TALKER_SOURCES = (PlaybackSource.TALKER_1, PlaybackSource.TALKER_2)


class ViewState(QObject):
    """Read the attributes directly, and change them through the setters, which emit `changed`."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.stage = Stage.REFINED
        self.playback_source = PlaybackSource.MIXTURE
        self.layer = Layer.TALKERS
        self.shows_segments = False
        self.shows_talker_lanes = True
        self.hides_grouping = False
        self.is_looping = False
        self.follows_playhead = True
        self.is_drawing_pitch = False
        self.is_painting = False
        self.is_dark = False
        self.is_presenting = False
        self.channel_index: int | None = None
        self.edge_scale_index = 0
        self.local_criterion = 0  # dB
        self.exercise_answers: ExerciseAnswers | None = None

    def set_stage(self, stage: Stage) -> None:
        """Set the stage that is played, drawn, scored and exported."""
        self.stage = stage
        self.changed.emit()

    def set_playback_source(self, source: PlaybackSource) -> None:
        """Set what Play plays."""
        self.playback_source = source
        self.changed.emit()

    def set_layer(self, layer: Layer) -> None:
        """Set what the cochleagram is colored by."""
        self.layer = layer
        self.changed.emit()

    def show_segments(self, is_shown: bool) -> None:
        """Show or hide the unvoiced segments."""
        self.shows_segments = is_shown
        self.changed.emit()

    def show_talker_lanes(self, is_shown: bool) -> None:
        """Show or hide each talker's own lane."""
        self.shows_talker_lanes = is_shown
        self.changed.emit()

    def hide_grouping(self, is_hidden: bool) -> None:
        """Set whether the panels conceal each stream's talker, as the tour's first steps do."""
        self.hides_grouping = is_hidden
        self.changed.emit()

    def set_looping(self, is_looping: bool) -> None:
        """Set whether playback repeats."""
        self.is_looping = is_looping
        self.changed.emit()

    def set_following_playhead(self, is_following: bool) -> None:
        """Set whether the timeline scrolls to keep the playhead visible."""
        self.follows_playhead = is_following
        self.changed.emit()

    def set_drawing_pitch(self, is_drawing: bool) -> None:
        """Set whether dragging in the pitch lane draws a contour."""
        self.is_drawing_pitch = is_drawing
        self.is_painting &= not is_drawing
        self.changed.emit()

    def set_painting(self, is_painting: bool) -> None:
        """Set whether dragging on a cochleagram paints with the brush."""
        self.is_painting = is_painting
        self.is_drawing_pitch &= not is_painting
        self.changed.emit()

    def set_appearance(self, is_dark: bool, is_presenting: bool) -> None:
        """Record the theme, and whether presentation mode is on."""
        self.is_dark, self.is_presenting = is_dark, is_presenting
        self.changed.emit()

    def set_channel(self, index: int | None) -> None:
        """Highlight one filterbank channel, or none."""
        self.channel_index = index
        self.changed.emit()

    def set_edge_scale(self, index: int) -> None:
        """Set the smoothing scale at which onsets and offsets are drawn."""
        self.edge_scale_index = index
        self.changed.emit()

    def set_local_criterion(self, decibels: int) -> None:
        """Set the threshold at which the ideal mask is drawn and played. Scores always use 0."""
        self.local_criterion = decibels
        self.changed.emit()

    def set_exercise_answers(self, answers: ExerciseAnswers | None) -> None:
        """Set the student's answers. None means that no exercise is in progress."""
        self.exercise_answers = answers
        self.is_painting &= answers is None
        self.changed.emit()
