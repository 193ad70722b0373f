"""Compares the numbers in the answers of docs/lesson.md with measured values."""

import re
from contextlib import contextmanager
from pathlib import Path

from tests.ui.touring import NUMBER_PATTERN, parse_number

LESSON_PATH = Path(__file__).parents[2] / "docs" / "lesson.md"


def read_numbered_items(heading):
    """Return the text of each item of the list under `heading` by number, with single spaces."""
    section = LESSON_PATH.read_text("utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    _, *parts = re.split(r"^(\d+)\. ", section, flags=re.MULTILINE)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return {int(number): " ".join(text.split()) for number, text in pairs}


class Answer:
    """Collects `errors`, and blanks each checked phrase in `unchecked_text`."""

    def __init__(self, text):
        self.unchecked_text, self.errors = text, []

    def check_phrase(self, template, *values, tolerances=None):
        """Expect `template` with `values` at its "{}".

        Each may differ by its rounding in the lesson plus its tolerance, by default 0.
        """
        pattern = f"({NUMBER_PATTERN})".join(map(re.escape, template.split("{}")))
        if not (match := re.search(pattern, self.unchecked_text)):
            self.errors.append(f"expected the phrase “{template.format(*values)}”")
            return
        self.unchecked_text = self.unchecked_text.replace(match[0], " ", 1)
        is_current, new_texts = True, []
        tolerances = tolerances or [0] * len(values)
        for text, value, tolerance in zip(match.groups(), values, tolerances, strict=True):
            decimal_count = len(text.partition(".")[2])
            is_current &= abs(parse_number(text) - value) <= tolerance + 0.5 * 10**-decimal_count
            new_texts.append(f"{value:z,.{decimal_count}f}")
        if not is_current:
            self.errors.append(f"“{match[0]}” is now “{template.format(*new_texts)}”")


@contextmanager
def check_answer(text):
    """Yield an `Answer`. On exit, fail with all of its errors, and for any unchecked number."""
    answer = Answer(text)
    try:
        yield answer
    finally:  # so that a failed claim still reports the numbers before it
        assert not answer.errors, f"{LESSON_PATH.name} is out of date: {'; '.join(answer.errors)}"
    assert not re.search(r"\d", answer.unchecked_text), f"unchecked: {answer.unchecked_text}"
