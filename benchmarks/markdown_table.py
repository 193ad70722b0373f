"""Prints results as Markdown tables."""

from collections.abc import Iterable, Sequence

from cochannel_gui.evaluation.comparison import compute_mean, format_score


def format_mean(scores: Sequence[float], decimal_count: int = 1) -> str:
    """Return the mean ± the half-width of its 95% confidence interval, where these are defined."""
    mean = compute_mean(scores)
    numbers = (number for number in (mean.value, mean.margin_of_error) if number is not None)
    return " ± ".join(format_score(number, decimal_count) for number in numbers)


def _print_row(cells: Sequence[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def print_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """Print each of `rows` as soon as it is computed, and then an empty line."""
    _print_row(header)
    print("|---" * len(header) + "|")
    for row in rows:
        _print_row(row)
    print()
