"""Removes from imported tiers what the project already has, so that round trips add nothing."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from cochannel_gui.core.annotations import Annotation, Tier, list_annotations
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.turns import Turns
from cochannel_gui.io.labels.exported_tiers import (
    VOICED_SUFFIX,
    build_turn_tiers,
    build_voiced_tiers,
)
from cochannel_gui.io.labels.tier_contents import has_same_contents, to_milliseconds

_NAME_SUFFIX_PATTERN = re.compile(rf"({re.escape(VOICED_SUFFIX)}| \d+)*")


def _is_copy(tier: Tier, original: Tier) -> bool:
    """An export or an import may have extended either name to make it unique."""
    short_name, long_name = sorted((tier.name, original.name), key=len)
    return (
        long_name.startswith(short_name)
        and bool(_NAME_SUFFIX_PATTERN.fullmatch(long_name, len(short_name)))
        and has_same_contents(tier, original)
    )


def _get_label_key(label: Annotation) -> tuple[int, int, str]:
    return to_milliseconds(label.start), to_milliseconds(label.end), " ".join(label.text.split())


def remove_copies(imported_tiers: Iterable[Tier], known_tiers: Sequence[Tier]) -> list[Tier]:
    """Return the `imported_tiers` that are not exports of `known_tiers`.

    Audacity's format mixes the labels of all tiers, so default tiers are compared by label.
    """
    known_keys = set(map(_get_label_key, list_annotations(known_tiers)))
    new_tiers = []
    for tier in imported_tiers:
        if any(_is_copy(tier, known_tier) for known_tier in known_tiers):
            continue
        if not (tier.has_default_name and tier.annotations):
            new_tiers.append(tier)
        elif labels := tuple(a for a in tier.annotations if _get_label_key(a) not in known_keys):
            new_tiers.append(replace(tier, annotations=labels))
    return new_tiers


def remove_derived_tiers(tiers: Iterable[Tier], separation: Separation, turns: Turns) -> list[Tier]:
    """Return `tiers` without those that an export of `separation` derives.

    As the user's tiers, they would be out of date after the next correction.
    """
    voiced_tiers = build_voiced_tiers(separation, separation.tiers)
    turn_tiers = build_turn_tiers(separation, turns, [*voiced_tiers, *separation.tiers])
    return remove_copies(tiers, voiced_tiers + turn_tiers)
