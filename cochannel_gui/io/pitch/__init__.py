"""Pitch track formats."""
