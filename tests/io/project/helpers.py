"""The stored projects of each format version, and functions to modify and render them."""

import json
import zipfile
from pathlib import Path

from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.pipeline.waveforms import render_talkers
from cochannel_gui.settings import Stage
from cochannel_gui.utils import inference

VERSION_1_PATH = Path(__file__).parents[2] / "data" / "version-1.cochannel"
VERSION_2_PATH = VERSION_1_PATH.with_stem("version-2")
VERSION_3_PATH = VERSION_1_PATH.with_stem("version-3")
VERSION_4_PATH = VERSION_1_PATH.with_stem("version-4")
VERSION_5_PATH = VERSION_1_PATH.with_stem("version-5")
VERSION_6_PATH = VERSION_1_PATH.with_stem("version-6")
TIERS = (
    Tier("words", (Annotation(-0.05, 0.4, "x"),), boundaries=(0.6,)),
    Tier("tones", (Annotation(0.2, 0.2, "H*"),), is_point_tier=True),
    Tier("empty"),
)


def render_stages(separation):
    """Return the waveforms (2, samples) of the voiced, unvoiced and refined stages."""
    return [
        render_talkers(separation, stage, 0, len(separation.recording.samples)) for stage in Stage
    ]


def remove_models(monkeypatch, tmp_path):
    """Make any use of a network fail."""
    monkeypatch.setattr(inference, "MODEL_DIRECTORY", tmp_path)
    inference._load_session.cache_clear()


def read_project_json(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("project.json"))


def rewrite_project_json(target_path, edit_json, source_path=VERSION_1_PATH):
    """Copy a project to `target_path`, with `edit_json` applied to the text of project.json."""
    with zipfile.ZipFile(source_path) as source, zipfile.ZipFile(target_path, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            target.writestr(name, edit_json(data) if name == "project.json" else data)
    return target_path
