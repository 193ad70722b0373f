"""The bundled examples. Each has two synthetic sources, stored separately as its ground truth."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cochannel_gui.resources import RESOURCE_DIRECTORY

_EXAMPLE_DIRECTORY = RESOURCE_DIRECTORY / "examples"


class Example(NamedTuple):
    """An entry of examples.toml."""

    name: str
    title: str
    description: str

    @property
    def source_paths(self) -> tuple[Path, Path]:
        """The audio files of the two clean sources."""
        return (
            _EXAMPLE_DIRECTORY / f"{self.name}-1.flac",
            _EXAMPLE_DIRECTORY / f"{self.name}-2.flac",
        )

    @property
    def picture_path(self) -> Path:
        """A picture of the example's streams, 600 × 240 pixels."""
        return _EXAMPLE_DIRECTORY / f"{self.name}.png"


def get_example(name: str) -> Example:
    """Return the example with the key `name` in examples.toml."""
    return {example.name: example for example in list_examples()}[name]


@cache
def list_examples() -> list[Example]:
    """Return the examples in the order of examples.toml."""
    entries = tomllib.loads((_EXAMPLE_DIRECTORY / "examples.toml").read_text("utf-8"))
    return [Example(name, entry["title"], entry["point"]) for name, entry in entries.items()]
