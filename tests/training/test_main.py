"""The command line of training."""

import logging
from functools import partial

import pytest

pytest.importorskip("torch")

from cochannel_gui.training.__main__ import TASKS, main
from cochannel_gui.training.networks.separator import SeparatorNetwork


@pytest.mark.parametrize("task_name", TASKS)
def test_main_trains_once_and_exports_on_every_run(
    task_name, speech_directory, monkeypatch, caplog
):
    monkeypatch.setattr(
        "cochannel_gui.training.tasks.separator.SeparatorNetwork",
        partial(SeparatorNetwork, 32, "L48 B1 L48 T1"),
    )
    exported_paths = []
    monkeypatch.setattr(
        "cochannel_gui.training.__main__.export_network",
        lambda _, path: exported_paths.append(path),
    )
    caplog.set_level(logging.INFO, "cochannel_gui")
    output_directory = speech_directory.parent / "work"
    arguments = [task_name, str(speech_directory), str(output_directory)]
    for _ in range(2):
        main([*arguments, "--minutes=1e-6", "--batch=2"])
    assert caplog.text.count("validation:") == caplog.text.count("Resuming") == 1
    assert exported_paths == [output_directory / f"{task_name}.onnx"] * 2


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--batch=3", "--batch must be a multiple of 2"),
        ("--batch=0", "--batch must be finite and at least 1"),
        ("--rate=-1", "--rate must be finite and at least 0"),
        ("--minutes=nan", "--minutes must be finite"),
        ("--sights=0", "--sights must be finite and at least 1"),
        ("--batch=2", "3 training and 1 validation talkers"),
    ],
)
def test_main_rejects_invalid_input(speech_directory, capsys, option, message):
    (speech_directory.parent / "validation.txt").write_text("130\n")
    arguments = ["separator", str(speech_directory), str(speech_directory.parent / "work")]
    with pytest.raises(SystemExit):
        main([*arguments, "--minutes=1", option])
    assert message in capsys.readouterr().err
