"""Synthetic stimuli that each isolate one cue of auditory grouping."""
