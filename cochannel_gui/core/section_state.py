"""A cache key for anything that is computed from one section."""

from collections.abc import Hashable

from cochannel_gui.core.separation import Separation


def get_section_state(separation: Separation, index: int) -> Hashable:
    """Return a value that stays equal while the masks and the audio of section `index` do."""
    clusters = separation.talker_clusters
    return (
        separation.sections[index],
        separation.groupings[index].talker_indices.tobytes(),
        separation.talker_count,
        separation.settings.unvoiced_rule,
        separation.uses_confidence_weighting and clusters.decision_key,
    )
