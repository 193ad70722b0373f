"""A small directory in the layout of LibriSpeech."""

import numpy as np
import pytest
import soundfile

SPEAKER_TABLE = """\
; The meaning of the fields in left-to-right order is as follows:
;
;ID  |SEX| SUBSET           |MINUTES| NAME
60   | M | train-clean-100  | 20.18 | |CBW|Simon
7    | F | test-clean       |  0.30 | Zoë; of Example
61   | M | test-clean       |  0.30 | |A|B
84   | F | dev-clean        |  0.30 | C
121  | F | test-clean       |  0.30 | D
1089 | M | test-clean       |  0.30 | E
"""
# The example and source index of each talker's voice, and the seconds of each utterance.
TALKERS = {
    "test-clean/7": ("easy", 0, (4, 17)),
    "test-clean/61": ("easy", 1, (2, 4, 17)),
    "test-clean/121": ("same-sex", 0, (4, 4, 4, 4, 4)),
    "test-clean/1089": ("same-sex", 1, (6, 6, 6)),
    "dev-clean/84": ("crossing", 0, (4,)),
}


@pytest.fixture
def corpus_directory(tmp_path, example_sources):
    directory = tmp_path / "LibriSpeech"
    for talker_path, (example_name, source_index, durations_seconds) in TALKERS.items():
        source = example_sources[example_name][source_index]
        for index, duration_seconds in enumerate(durations_seconds):
            chapter = str(9 + index % 2)
            chapter_directory = directory / talker_path / chapter
            chapter_directory.mkdir(parents=True, exist_ok=True)
            prefix = f"{chapter_directory.parent.name}-{chapter}"
            samples = np.resize(np.roll(source, 5000 * index), duration_seconds * 16000)
            soundfile.write(chapter_directory / f"{prefix}-{index:04}.flac", samples, 16000)
            (chapter_directory / f"{prefix}.trans.txt").write_text("TEXT\n")
    (directory / "SPEAKERS.TXT").write_text(SPEAKER_TABLE, "utf-8")
    return directory
