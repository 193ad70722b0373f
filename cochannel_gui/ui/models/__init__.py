"""The window's state, as QObjects without widgets."""
