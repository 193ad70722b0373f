"""Docks the panels around the timeline, and stores their arrangements."""
