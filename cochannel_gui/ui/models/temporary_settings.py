"""Separates the user's edits from what temporary settings change in a result."""

from dataclasses import fields, replace
from typing import Any

from cochannel_gui.core.separation import Separation

# The fields of `Separation` that a search changes, or that are derived from the others.
_SEARCH_FIELDS = (
    "settings",
    "groupings",
    "talker_clusters",
    "anchors",
    "gfcc_clusters",
    "are_clusters_outdated",
)


def differ_only_in_search(first: Separation, second: Separation) -> bool:
    """Return whether both have the same audio, sections, names, tiers and sources."""
    names = (field.name for field in fields(Separation) if field.name not in _SEARCH_FIELDS)
    return all(getattr(first, name) is getattr(second, name) for name in names)


def restore_search(edited: Separation, base: Separation) -> Separation:
    """Return `edited` with the settings of `base`, and its groupings of the unedited sections."""
    if differ_only_in_search(edited, base):
        return base
    is_shared = [new is old for new, old in zip(edited.sections, base.sections, strict=False)]
    if not (base.is_complete and any(is_shared)):
        return replace(edited, settings=base.settings)
    groupings = zip(edited.groupings, base.groupings, is_shared, strict=True)
    search: dict[str, Any] = {name: getattr(base, name) for name in _SEARCH_FIELDS}
    search["groupings"] = tuple(old if is_same else new for new, old, is_same in groupings)
    search["are_clusters_outdated"] |= not all(is_shared)
    return replace(edited, **search)
