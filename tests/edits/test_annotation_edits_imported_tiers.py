from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.edits.annotation_edits import (
    add_tiers,
    choose_default_tier,
    remove_annotations,
    replace_tier,
    set_annotation,
)


def test_default_tiers_leave_imported_tiers_unchanged():
    imported = (Tier("Ana", (Annotation(0, 1, "a"),)), Tier("empty"))
    tiers = imported
    for annotation in (
        Annotation(2, 3, "x"),
        Annotation(2.5, 4, "y"),
        Annotation(3, 4, "z"),
        Annotation(2, 2, "point"),
    ):
        tier = choose_default_tier(tiers, annotation)
        tiers = replace_tier(tiers, tier, set_annotation(tier, annotation))
    assert [(tier.name, len(tier.annotations)) for tier in tiers[2:]] == [
        ("labels 1", 2),
        ("labels 2", 1),
        ("labels 3", 1),
    ]
    assert remove_annotations(tiers, 1.5, 5) == imported


def test_added_tiers_get_names_that_no_other_tier_has():
    tiers = Tier("labels 1"), Tier("words", talker_index=1)
    imported = [Tier(name) for name in ("labels 1", "labels 2", "words", "words 2")]
    assert [(tier.name, tier.talker_index) for tier in add_tiers(tiers, imported)[2:]] == [
        ("labels 3", None),
        ("labels 2", None),
        ("words 3", 1),
        ("words 2", None),
    ]
