"""Runs the command line in this process, and reads and writes its files."""

import csv
import shutil

import numpy as np
import soundfile

from cochannel_gui.cli import main
from cochannel_gui.io.examples import list_examples


def run_cli(*arguments):
    """Return the exit status of `cochannel` with `arguments`."""
    return main(list(map(str, arguments)))


def read_csv(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def read_results_table(output_directory):
    return read_csv(output_directory / "results.csv")


def write_silence(path, duration_seconds=0.2):
    """Write a WAV file at 8 kHz, whatever the suffix of `path`, and return `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        soundfile.write(file, np.zeros(round(8000 * duration_seconds)), 8000, format="WAV")
    return path


def create_speech_directory(directory, example_count=2):
    """Copy each source of the first examples to a subdirectory, such as easy-1/, as one talker."""
    for example in list_examples()[:example_count]:
        for path in example.source_paths:
            (directory / path.stem).mkdir(parents=True)
            shutil.copy(path, directory / path.stem)
    return directory
