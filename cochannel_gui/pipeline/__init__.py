"""The processing steps, as pure functions of the immutable data in `core`."""
