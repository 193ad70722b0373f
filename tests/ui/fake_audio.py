"""A fake of the sounddevice module, which stores its output and supplies its input."""

import threading
import time
from types import SimpleNamespace

import numpy as np


class FakeSoundDevice:
    """Replaces `sys.modules["sounddevice"]`. Its streams run at `speed_factor` times real time."""

    class PortAudioError(Exception):
        pass

    def __init__(self):
        self.sample_rate = 16000
        self.output_channel_count = 2
        self.speed_factor = 10
        self.latency_seconds = 0
        self.is_disconnected = False
        self.connected_names = ["Card"]
        self.input_samples = np.zeros(0, np.float32)  # not yet read
        self.output_blocks = []  # of the latest stream
        self._listed_names = ["Card"]

    @property
    def output_channels(self):
        """All that the latest stream has played, as (channels, samples)."""
        return np.concatenate(self.output_blocks).T

    @property
    def output_samples(self):
        """The first of `output_channels`."""
        return self.output_channels[0]

    def _initialize(self):
        self._listed_names = list(self.connected_names)

    def _terminate(self):
        self._listed_names = []

    def query_devices(self, kind=None):
        properties = {
            "default_samplerate": self.sample_rate,
            "max_output_channels": self.output_channel_count,
            "max_input_channels": 1,
        }
        devices = [
            {"name": name, "index": index, **properties}
            for index, name in enumerate(self._listed_names)
        ]
        return devices[0] if kind else devices

    def _simulate_transfer(self, sample_count):
        if self.is_disconnected:
            raise self.PortAudioError("Device unavailable")
        time.sleep(sample_count / self.sample_rate / self.speed_factor)

    def write_block(self, block):
        self._simulate_transfer(len(block))
        self.output_blocks.append(block)

    def gate_output(self, block_count, timeout_seconds):
        """Block the output beyond `block_count` blocks, until the returned event is set."""
        write_block, gate = self.write_block, threading.Event()

        def write_gated_block(block):
            if len(self.output_blocks) > block_count:
                assert gate.wait(timeout_seconds)
            write_block(block)

        self.write_block = write_gated_block
        return gate

    def read_block(self, sample_count):
        self._simulate_transfer(sample_count)
        block, self.input_samples = np.split(self.input_samples, [sample_count])
        return np.pad(block, (0, sample_count - len(block)))[:, None], False

    def OutputStream(self, samplerate, channels, **_):
        if samplerate != self.sample_rate:
            raise self.PortAudioError("Invalid sample rate")
        self.output_blocks = []
        no_op_methods = dict.fromkeys(("start", "stop", "close"), lambda **_: None)
        return SimpleNamespace(
            samplerate=samplerate,
            channels=channels,
            latency=self.latency_seconds,
            write=self.write_block,
            read=self.read_block,
            **no_op_methods,
        )

    InputStream = OutputStream
