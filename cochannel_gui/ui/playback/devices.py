"""Sound devices, through sounddevice."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from cochannel_gui.errors import CochannelError
from cochannel_gui.ui.services.preferences import DeviceKind

_backend_lock = threading.RLock()
_open_stream_ids: set[int] = set()


def _load_backend() -> Any:
    """Return sounddevice, with a new list of devices if no stream is open. Hold the lock."""
    is_loaded = "sounddevice" in sys.modules
    try:
        import sounddevice
    except OSError:
        raise CochannelError(
            "Sound needs the PortAudio library, which is missing. "
            "On Debian or Ubuntu: sudo apt install libportaudio2"
        ) from None
    if is_loaded and not _open_stream_ids:
        # PortAudio lists devices only as it initializes. sounddevice has no public call for it.
        with suppress(sounddevice.PortAudioError):
            sounddevice._terminate()
        try:
            sounddevice._initialize()
        except sounddevice.PortAudioError as error:
            raise CochannelError(f"The sound system could not be started ({error}).") from None
    return sounddevice


def is_stream_open() -> bool:
    """Whether any stream is open, which keeps new devices from being listed."""
    return bool(_open_stream_ids)


def _list_devices(backend: Any, kind: DeviceKind) -> list[Any]:
    return [device for device in backend.query_devices() if device[f"max_{kind}_channels"]]


def list_device_names(kind: DeviceKind) -> list[str]:
    """Return the names of the connected devices of one kind."""
    with _backend_lock:
        devices = _list_devices(_load_backend(), kind)
    return list(dict.fromkeys(device["name"] for device in devices))


def _create_stream(backend: Any, kind: DeviceKind, name: str, latency_seconds: float) -> Any:
    try:
        matches = [device for device in _list_devices(backend, kind) if device["name"] == name]
        device = matches[0] if matches else backend.query_devices(kind=kind.value)
        stream_class = backend.OutputStream if kind == DeviceKind.OUTPUT else backend.InputStream
        return stream_class(
            samplerate=device["default_samplerate"],
            device=device["index"],
            channels=min(2, device[f"max_{kind}_channels"]),
            dtype="float32",
            latency=latency_seconds,
        )
    except (backend.PortAudioError, ValueError) as error:
        raise CochannelError(f"No sound {kind} device could be opened ({error}).") from None


@contextmanager
def open_stream(kind: DeviceKind, name: str, latency_seconds: float) -> Iterator[Any]:
    """Yield a started stream at the device's own rate. An unknown `name` means the default."""
    with _backend_lock:
        backend = _load_backend()
        stream = _create_stream(backend, kind, name, latency_seconds)
        _open_stream_ids.add(id(stream))
    try:
        stream.start()
        yield stream
    except backend.PortAudioError as error:
        raise CochannelError(f"The sound {kind} device stopped working ({error}).") from None
    finally:
        stream.close(ignore_errors=True)
        _open_stream_ids.discard(id(stream))
