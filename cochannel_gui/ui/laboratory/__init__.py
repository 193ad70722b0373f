"""The window of the cue laboratory."""
