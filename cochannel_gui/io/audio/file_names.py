"""Names exported audio files after the talkers, validly on every platform."""

import unicodedata
from collections.abc import Sequence

from pathvalidate import sanitize_filename

from cochannel_gui.core.separation import Separation

_MAX_FILE_NAME_BYTES = 255
_MAX_LABEL_BYTES = 60


def _sanitize_text(text: str, max_byte_count: int) -> str:
    return str(sanitize_filename(text, "_", max_len=max_byte_count, fs_encoding="utf-8"))


def _build_labels(talker_names: Sequence[str]) -> list[str]:
    """The two labels differ even on a file system that ignores case and Unicode normalization."""
    labels = [
        (name != default_name and _sanitize_text(name, _MAX_LABEL_BYTES)) or f"talker{number}"
        for number, name, default_name in zip(
            (1, 2), talker_names, Separation.talker_names, strict=True
        )
    ]
    if len({unicodedata.normalize("NFD", label).casefold() for label in labels}) == 1:
        return [f"{label}-{number}" for number, label in enumerate(labels, 1)]
    return labels


def build_file_names(
    stem: str, talker_names: Sequence[str], suffix: str, is_stereo: bool
) -> list[str]:
    """Return STEM-TALKER for each talker, or with `is_stereo` the one name STEM-LEFT-RIGHT."""
    labels = _build_labels(talker_names)
    endings = [f"-{label}{suffix}" for label in (["-".join(labels)] if is_stereo else labels)]
    stem = _sanitize_text(stem, _MAX_FILE_NAME_BYTES - max(map(len, map(str.encode, endings))))
    return [stem + ending for ending in endings]
