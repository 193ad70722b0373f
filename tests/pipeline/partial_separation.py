"""Builds the result of an analysis that has not finished."""

from cochannel_gui.pipeline.linking import add_analyzed_section, build_separation, relink_sections
from cochannel_gui.pipeline.section_queue import SectionQueue


def build_partial_separation(complete, indices):
    """Add the sections `indices` of `complete` in that order, and relink after each."""
    partial = build_separation(complete.recording, (), complete.settings)
    placeholders = SectionQueue(partial).initial_sections
    for index in indices:
        section = complete.sections[index]
        partial = relink_sections(add_analyzed_section(partial, section, placeholders))
    return partial
