"""Sample names, turns and RTTM lines, and readers that flatten tiers to annotations."""

import numpy as np

from cochannel_gui.core.annotations import Annotation, list_annotations
from cochannel_gui.core.turns import Turns
from cochannel_gui.io.labels.reader import parse_tiers, read_tiers

TALKER_NAMES = ('=Zoë "A" $\\x$', "_<b>李</b>\t!")
ANNOTATIONS = (Annotation(0.5, 1.0, "café, “so”"), Annotation(1.25, 1.25, "point"))
TURNS = Turns((np.array([[0.1, 1], [2, 2.25]]), np.array([[0.8, 1.5]])))


def format_rttm_line(start, duration, speaker, file_id="x"):
    return f"SPEAKER {file_id} 1 {start} {duration} <NA> <NA> {speaker} <NA> <NA>\n"


def parse_annotations(text):
    return tuple(list_annotations(parse_tiers(text)))


def read_annotations(path):
    return tuple(list_annotations(read_tiers(path)))
