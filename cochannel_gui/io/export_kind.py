"""The names of the exports. The command line imports this before it may load NumPy."""

from enum import StrEnum, auto


class ExportKind(StrEnum):
    """A value of --export. It selects one or more of EXPORT_FORMATS."""

    TEXTGRID = auto()
    RTTM = auto()
    PITCH = auto()
    EAF = auto()
    LABELS = auto()
    STREAMS = auto()
    MASKS = auto()
    PROJECT = auto()
