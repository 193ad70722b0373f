"""Mean scores over a dataset, with the means that Hu & Wang published."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from cochannel_gui.evaluation.comparison import MEASURES, STOI, Mean, ScoreRow, compute_mean

SEX_PAIRS = ("SG", "DG", "Both")  # same gender, different gender, and all mixtures
_STREAM_KINDS = ("ESS", "ISS")
_METHODS = ("BM", "Proposed", "ISG")
MEASURE_TITLES = {
    "voiced": "Output SNR, voiced speech",
    "unvoiced_gain": "SNR gain in unvoiced intervals",
    "overall": "Overall output SNR, with unvoiced speech",
    "refined": "Our refined stage: output SNR",
    "refined_si_sdri": "Our refined stage: SI-SDR improvement",
    "refined_stoi": "Our refined stage: STOI",
}
# Hu & Wang (2011), on the Speech Separation Challenge corpus: SG, DG and Both for each method.
_PUBLISHED_MEANS_DB = {
    "voiced/ESS": ((3.7, 6.0, 4.8), (3.7, 6.8, 5.2), (5.7, 8.0, 6.9)),
    "voiced/ISS": ((8.9, 11.8, 10.3), (11.4, 15.2, 13.3), (14.4, 15.7, 15.0)),
    "unvoiced_gain/ESS": ((6.0, 10.0, 7.9), (6.0, 9.7, 7.8), (11.6, 15.4, 13.5)),
    "unvoiced_gain/ISS": ((7.7, 10.5, 9.1), (12.1, 14.0, 13.0), (18.0, 18.1, 18.0)),
    "overall/ESS": ((3.9, 6.2, 5.0), (3.9, 7.5, 5.7), (7.9, 10.6, 9.2)),
    "overall/ISS": ((9.2, 12.3, 10.7), (15.1, 19.0, 17.0), (22.9, 23.1, 23.0)),
}


class TableRow(NamedTuple):
    """The means of one measure for one kind of stream and one method."""

    measure: str
    stream_kind: str  # empty for another system
    method: str
    cells: list[Mean]  # one for each of SEX_PAIRS
    published_means: tuple[float, ...]  # likewise, or empty if the paper lacks the measure

    @property
    def extra_decimal_count(self) -> int:
        """The number of decimals that this measure needs beyond those of a score in dB."""
        return int(self.measure in (STOI.name, STOI.own_measure))


def filter_by_sex_pair(rows: Sequence[ScoreRow], sex_pair: str) -> list[ScoreRow]:
    """Return those of `rows` that belong to `sex_pair`, one of SEX_PAIRS."""
    return [row for row in rows if sex_pair in (row["pair"], "Both")]


def _compute_cells(rows: Sequence[ScoreRow], key: str) -> list[Mean]:
    return [
        compute_mean([row[key] for row in filter_by_sex_pair(rows, sex_pair) if key in row])
        for sex_pair in SEX_PAIRS
    ]


def summarize_scores(rows: Sequence[ScoreRow], system_names: Sequence[str] = ()) -> list[TableRow]:
    """Return a table row for each "measure/streams/method" key in the per-mixture `rows`.

    The rows of the measures of `system_names` follow.
    """
    table = []
    for measure, stream_kind in product(MEASURE_TITLES, _STREAM_KINDS):
        published = _PUBLISHED_MEANS_DB.get(f"{measure}/{stream_kind}", ((),) * len(_METHODS))
        for method, published_means in zip(_METHODS, published, strict=True):
            cells = _compute_cells(rows, f"{measure}/{stream_kind}/{method}")
            table.append(TableRow(measure, stream_kind, method, cells, published_means))
    for name, waveform_measure in product(system_names, MEASURES):
        cells = _compute_cells(rows, waveform_measure.get_key(name))
        table.append(TableRow(waveform_measure.name, "", name, cells, ()))
    return [row for row in table if row.cells[-1].score_count]
