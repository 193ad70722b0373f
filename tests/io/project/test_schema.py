import json

import numpy as np
import pytest

from cochannel_gui import CochannelError
from cochannel_gui.core.annotations import Annotation
from cochannel_gui.io.project.reader import load_project
from cochannel_gui.io.project.writer import save_project
from tests.io.project.helpers import rewrite_project_json


def test_version_1_migration_preserves_overlapping_annotations_and_warning(tmp_path):
    def edit_json(text):
        entries = json.loads(text)
        entries["labels"] = [[0, 1, "a"], [0, 1, "a"], [0.2, 0.2, "point"]]
        entries["recording"]["warning"] = "Cut short."
        return json.dumps(entries)

    project = load_project(rewrite_project_json(tmp_path / "a", edit_json))
    assert project.recording.notes == ("Cut short.",)
    assert [(tier.annotations, tier.is_point_tier) for tier in project.tiers] == [
        ((Annotation(0, 1, "a"),), False),
        ((Annotation(0, 1, "a"),), False),
        ((Annotation(0.2, 0.2, "point"),), True),
    ]


@pytest.mark.parametrize("stored_anchors", [np.full((2, 48), 0.25).tolist(), None])
def test_version_1_migration_preserves_stored_anchors_and_computes_missing_ones(
    tmp_path, conversation, stored_anchors
):
    def edit_json(text):
        entries = json.loads(text)
        entries["recording"]["warning"] = ""
        for section in entries["sections"]:
            del section["grouping_key"]
            section |= {"masks": [], "streams": [stream[:3] for stream in section["streams"]]}
        entries |= {"version": 1, "labels": [], "anchors": {"learned": stored_anchors}}
        return json.dumps(entries)

    original = conversation.separation
    save_project(original, tmp_path / "a")
    anchors = load_project(rewrite_project_json(tmp_path / "b", edit_json, tmp_path / "a")).anchors
    if stored_anchors:
        assert anchors.tolist() == stored_anchors
    else:
        assert (anchors @ original.anchors.T).argmax(axis=1).tolist() == [0, 1]


def test_load_project_rejects_newer_version(tmp_path):
    path = rewrite_project_json(
        tmp_path / "a", lambda text: json.dumps({**json.loads(text), "version": 99})
    )
    with pytest.raises(CochannelError, match="newer release"):
        load_project(path)
