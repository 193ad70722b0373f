"""The volume, the speed and the choice of clean sources. None of it is saved with a project."""

from PySide6.QtCore import QObject, Signal

SPEEDS = (0.5, 0.6, 0.75, 0.9, 1.0, 1.1, 1.25, 1.5)
DEFAULT_VOLUME_PERCENT, MAX_VOLUME_PERCENT, VOLUME_STEP_PERCENT = 100, 150, 10


class PlaybackSettings(QObject):
    """Read the attributes directly, and change them through the setters, which emit `changed`."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.volume_percent = DEFAULT_VOLUME_PERCENT
        self.is_muted = False
        self.speed = 1.0
        self.prefers_clean_sources = False

    @property
    def gain(self) -> float:
        """The amplitude factor of the volume. The square makes its steps sound about even."""
        return 0.0 if self.is_muted else (self.volume_percent / DEFAULT_VOLUME_PERCENT) ** 2

    def set_volume(self, percent: int) -> None:
        """Set the volume, clamped to the range from 0 to MAX_VOLUME_PERCENT, and unmute."""
        self.is_muted = False
        self.volume_percent = min(max(percent, 0), MAX_VOLUME_PERCENT)
        self.changed.emit()

    def set_muted(self, is_muted: bool) -> None:
        """Silence the playback, or restore its volume."""
        self.is_muted = is_muted
        self.changed.emit()

    def set_speed(self, speed: float) -> None:
        """Set the speed, which must be one of SPEEDS."""
        self.speed = speed
        self.changed.emit()

    def step_speed(self, direction: int) -> None:
        """Go to the next slower speed for a `direction` of -1, or the next faster one for 1."""
        index = SPEEDS.index(self.speed) + direction
        self.set_speed(SPEEDS[min(max(index, 0), len(SPEEDS) - 1)])

    def set_preferring_clean_sources(self, is_preferred: bool) -> None:
        """Set whether each talker's clean source, if known, is played instead of the estimate."""
        self.prefers_clean_sources = is_preferred
        self.changed.emit()
