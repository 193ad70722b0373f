"""The directory of the bundled models, examples and templates."""

from importlib.resources import files
from pathlib import Path

RESOURCE_DIRECTORY = Path(str(files("cochannel_gui") / "resources"))
