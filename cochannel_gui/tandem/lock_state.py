"""The user's override of the talker of a stream or a segment."""

from enum import IntEnum


class LockState(IntEnum):
    """The values are stored in project files. The value of a lock is its talker index."""

    UNLOCKED = -1
    FIRST_TALKER = 0
    SECOND_TALKER = 1
    DISCARDED = 2

    @property
    def is_locked(self) -> bool:
        """Whether this is a lock to either talker."""
        return self in (LockState.FIRST_TALKER, LockState.SECOND_TALKER)

    def swap_talker(self) -> LockState:
        """Return the lock to the other talker, or this state if it is not a lock."""
        return LockState(1 - self) if self.is_locked else self
