"""The user's corrections, as pure functions from a `Separation` to a new one."""
