"""Time-aligned annotation formats."""
