"""The two functions that create a `Result`."""

import os
from typing import Literal, Never

from numpy.typing import ArrayLike

from cochannel_gui.api.arguments import parse_path, parse_recording, reject_unknown_keywords
from cochannel_gui.api.result import Result, build_result
from cochannel_gui.api.state import build_state, render_full_length
from cochannel_gui.io.project import reader as project_reader
from cochannel_gui.pipeline.analysis import AnalysisLevel, get_required_analysis_level
from cochannel_gui.pipeline.linking import replace_analysis
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.settings import (
    MAX_ROUNDS,
    PRESET_SETTINGS,
    PRESET_STAGES,
    SETTINGS,
    Preset,
    Stage,
    parse_choice,
    parse_number,
)

_SEPARATE_KEYWORDS = ("samples", "rate", "preset", "stage", "channel", "track", "rounds", *SETTINGS)
# Longer outputs are rendered on first use, since they take a third of the peak memory.
_MAX_EAGER_RENDER_SECONDS = 900


def separate(
    samples: ArrayLike | str | os.PathLike[str] | None = None,
    rate: int | None = None,
    *,
    preset: str = Preset.DEFAULT,
    stage: str | None = None,
    channel: int | None = None,
    track: int | Literal["all"] | None = None,
    rounds: int = 0,
    features: str | None = None,
    talkers: str | None = None,
    lam: float | None = None,
    a: float | None = None,
    b: float | None = None,
    population: int | None = None,
    generations: int | None = None,
    crossover: float | None = None,
    mutation: float | None = None,
    seed: int | None = None,
    local_search: bool | None = None,
    early_stop: bool | None = None,
    unvoiced_rule: str | None = None,
    **unknown_keywords: Never,
) -> Result:
    """Separate two talkers.

    Args:
        samples: (samples,) or (samples, channels), at any level, or the path of an audio file.
        rate: The sample rate in Hz. It must be None for a file.
        preset: "default", or "published" for Hu & Wang's method and parameters. It gives the value
            of `stage` and of each keyword from `features` on, unless that is given.
        stage: "voiced", "unvoiced" or "refined".
        channel: The only channel to use, from 1. By default the channels are averaged.
        track: A file's audio track, from 1, or "all" to mix them. None is its default track.
        rounds: The number of pitch re-estimation rounds, from 0 to 10.
        features: "learned" or "gfcc".
        talkers: "auto", "two" or "one".
        lam: λ, the weight of separation against the overlap penalty, from 0 to 1.
        a: The steepness of the overlap penalty, below 0.
        b: The overlap, in frames of 10 ms, at which the penalty is 0.5.
        population: The number of groupings in each generation of the search.
        generations: The maximum number of generations.
        crossover: The probability that two parents exchange streams.
        mutation: The probability that a stream changes group.
        seed: The random seed of the search.
        local_search: Whether a few members of each generation also make their best move.
        early_stop: Whether the search ends once it has stalled.
        unvoiced_rule: "extended", or "published", which assigns no unvoiced sound in frames where
            neither talker has a pitch.

    Raises:
        CochannelError: If an argument is invalid, missing or unknown.
    """
    arguments = locals()
    reject_unknown_keywords(unknown_keywords, _SEPARATE_KEYWORDS)
    preset = parse_choice("preset", preset, Preset)
    stage = PRESET_STAGES[preset] if stage is None else parse_choice("stage", stage, Stage)
    rounds = parse_number("rounds", rounds, 0, MAX_ROUNDS)
    settings = PRESET_SETTINGS[preset].with_values({key: arguments[key] for key in SETTINGS})
    recording = parse_recording(samples, rate, channel, track)
    # Segments are found from the slots that a round replaces, so they cannot be deferred past it.
    level = AnalysisLevel.SEGMENTS if rounds else get_required_analysis_level(stage, settings)
    separation = separate_recording(recording, settings, level, round_count=rounds)
    state = build_state(separation, level, stage, rounds)
    if recording.duration_seconds > _MAX_EAGER_RENDER_SECONDS:
        return build_result(state)
    return build_result(state, render_full_length(separation, stage))


def load_project(path: str | os.PathLike[str], *, stage: str = Stage.REFINED) -> Result:
    """Read a project with the user's edits. An unfinished analysis or search is completed.

    Args:
        path: A file that the window, `Result.save_project` or the command line wrote.
        stage: "voiced", "unvoiced" or "refined". A project does not store it.

    Raises:
        CochannelError: If an argument is invalid, or the file is not a readable project.
    """
    stage = parse_choice("stage", stage, Stage)
    separation = project_reader.load_project(parse_path("path", path))
    if not separation.is_complete:  # its streams have no edits yet
        analysis = separate_recording(separation.recording, separation.settings)
        separation = replace_analysis(separation, analysis)
    separation = search_pending_sections(separation)
    return build_result(build_state(separation, AnalysisLevel.SEGMENTS, stage))
