"""Records from a microphone. It runs in a worker thread."""

import threading

import numpy as np

from cochannel_gui.core.mixdown import array_to_recording
from cochannel_gui.core.recording import MIN_DURATION_SECONDS, Recording
from cochannel_gui.errors import CochannelError
from cochannel_gui.ui.playback.devices import open_stream
from cochannel_gui.ui.services.preferences import DeviceKind
from cochannel_gui.ui.services.tasks import Task

MAX_RECORDING_SECONDS = 600
_BLOCKS_PER_SECOND = 10


def record_audio(
    device_name: str, stop_event: threading.Event, task: Task
) -> tuple[Recording, str]:
    """Record until `stop_event` is set, and send a status line for each block.

    Returns the audio, and the error message if the device failed part-way, or else "".
    """
    blocks: list[np.ndarray] = []
    sample_rate, message = 0, ""
    try:
        with open_stream(DeviceKind.INPUT, device_name, latency_seconds=0.1) as stream:
            sample_rate = round(stream.samplerate)
            while (
                not stop_event.is_set() and len(blocks) < _BLOCKS_PER_SECOND * MAX_RECORDING_SECONDS
            ):
                blocks.append(stream.read(sample_rate // _BLOCKS_PER_SECOND)[0])
                seconds, peak = len(blocks) / _BLOCKS_PER_SECOND, abs(blocks[-1]).max()
                task.send_update(f"Recording: {seconds:.1f} s, peak {peak:.0%}")
    except CochannelError as error:
        if not blocks:
            raise
        message = f"{error} The take so far is kept."
    is_too_short = len(blocks) <= _BLOCKS_PER_SECOND * MIN_DURATION_SECONDS
    if is_too_short or not np.ptp(samples := np.concatenate(blocks)):
        raise CochannelError(
            message or "Nothing was recorded. Check the microphone, and try again."
        )
    return array_to_recording(samples, sample_rate), message
