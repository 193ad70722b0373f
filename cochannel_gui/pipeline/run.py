"""The whole pipeline in one call."""

from cochannel_gui.core.recording import Recording
from cochannel_gui.core.separation import Separation
from cochannel_gui.pipeline.analysis import AnalysisLevel, analyze_sections
from cochannel_gui.pipeline.linking import build_separation
from cochannel_gui.pipeline.reestimation import run_reestimation_rounds
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.settings import Settings


def separate_recording(
    recording: Recording,
    settings: Settings,
    level: AnalysisLevel = AnalysisLevel.SEGMENTS,
    thread_count: int = 1,
    round_count: int = 0,
) -> Separation:
    """Analyze and group `recording`, then re-estimate its pitch up to `round_count` times."""
    sections = analyze_sections(recording, level, thread_count)
    separation = search_pending_sections(build_separation(recording, sections, settings))
    return run_reestimation_rounds(separation, round_count)
