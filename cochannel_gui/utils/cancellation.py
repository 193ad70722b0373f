"""Cooperative cancellation of long computations."""

from collections.abc import Callable

# Called periodically during a computation. It cancels by raising an exception.
type CancelCheck = Callable[[], None]


def never_cancel() -> None:
    """Do nothing. This is the default `CancelCheck`."""
