"""The waveform, cochleagram and pitch on one time axis."""
