"""Identifies the panels around the timeline."""

from enum import StrEnum


class PanelId(StrEnum):
    """The stored layouts and resources/tour.toml use the values."""

    TALKERS = "talkers"
    TURNS = "turns"
    INSPECTOR = "inspector"
    STREAMS = "streams"
    SETTINGS = "settings"
    SEARCH = "search"
    POPULATION = "population"
    OBJECTIVE = "objective"
    VOICES = "voices"
    SWEEP = "sweep"
    AUDITORY = "ear"
    BATCH = "batch"
    TOUR = "tour"
    EXERCISE = "exercise"


LESSON_PANELS = (PanelId.TOUR, PanelId.EXERCISE)  # open only during their lesson
