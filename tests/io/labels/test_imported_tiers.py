from dataclasses import replace

import pytest

from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.io.labels.audacity import format_audacity_labels
from cochannel_gui.io.labels.eaf_writer import format_eaf
from cochannel_gui.io.labels.imported_tiers import remove_copies, remove_derived_tiers
from cochannel_gui.io.labels.reader import parse_tiers
from cochannel_gui.io.labels.textgrid import format_separation_textgrid
from tests.io.text_helpers import TURNS

LABELS = Annotation(0.12345678, 1, "two\nlines"), Annotation(1, 1.5, "")


def find_new_tiers(project, text):
    return remove_copies(remove_derived_tiers(parse_tiers(text), project, TURNS), project.tiers)


@pytest.mark.parametrize("talker_names", [("A", "B"), ("A", "A"), ("A turns", "A"), ("1", "2")])
@pytest.mark.parametrize("tier_name", ["words", "A", "A turns", "overlap", "labels 1"])
def test_unchanged_export_has_no_new_tier(separation, talker_names, tier_name):
    project = replace(separation, talker_names=talker_names, tiers=(Tier(tier_name, LABELS),))
    assert find_new_tiers(project, format_separation_textgrid(project, TURNS)) == []
    assert find_new_tiers(project, format_eaf(project, TURNS, [])) == []
    assert find_new_tiers(project, format_audacity_labels(project)) == []


def test_only_added_audacity_labels_are_new(separation):
    project = replace(separation, tiers=(Tier("words", LABELS),))
    (tier,) = find_new_tiers(project, format_audacity_labels(project) + "0.5\t0.6\tnew\n")
    assert tier.annotations == ((0.5, 0.6, "new"),)


def test_derived_tier_that_user_changed_is_new(separation):
    text = format_separation_textgrid(separation, TURNS).replace("= 2.25\n", "= 2.2\n")
    (tier,) = find_new_tiers(separation, text)
    assert (tier.name, tier.times.tolist()) == ("Talker 1 turns", [[0.1, 1], [2, 2.2]])


@pytest.mark.parametrize(
    ("known_name", "name", "is_copy"),
    [("words 2", "words", True), ("words", "words 2", True), ("Talker 1", "Talker 2", False)],
)
def test_copy_may_differ_by_appended_number(known_name, name, is_copy):
    tiers = [Tier(name, LABELS)]
    assert remove_copies(tiers, [Tier(known_name, LABELS)]) == ([] if is_copy else tiers)
