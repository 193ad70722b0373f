"""Decodes one audio track of a file into blocks of samples."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from itertools import groupby, islice
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
import soundfile
from av.container import InputContainer
from av.stream import Disposition

from cochannel_gui.core.recording import check_duration_and_rate, is_too_long
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.audio.gaps import Gap
from cochannel_gui.io.audio.headers import get_file_size, is_riff_truncated, read_wav_codec_name
from cochannel_gui.io.audio.integrity import IntegrityChecker
from cochannel_gui.io.audio.timing import get_stated_seconds
from cochannel_gui.utils.arrays import Floats
from cochannel_gui.utils.cancellation import CancelCheck

_BLOCK_SAMPLES = 2**16
_PROBED_PACKET_COUNT = 20
_HEADERLESS_FORMATS = ("mulaw", "alaw", "s8", "u8", "s16le", "u16le")
_CODECS_WITH_CHECKSUMS = ("flac", "wavpack", "tta", "tak")


def _open_container(file: BinaryIO) -> AbstractContextManager[InputContainer]:
    # No protocol is allowed, so a playlist with an audio suffix can fetch nothing.
    # With sortdts, AVI is read through its index, which keeps the timestamps valid after damage.
    options = {"protocol_whitelist": "none", "fflags": "+sortdts"}
    return av.open(file, "r", container_options=options)


def has_decodable_audio(path: Path) -> bool:
    """Whether the file starts with audio that decodes without error, whatever its suffix."""
    with suppress(av.FFmpegError, OSError), path.open("rb") as file:
        if get_file_size(file):
            with _open_container(file) as container:
                for stream in filter(lambda stream: stream.cctx, container.streams.audio):
                    packets = islice(container.demux(stream), _PROBED_PACKET_COUNT)
                    return sum(len(packet.decode()) for packet in packets) > 0
    return False


def _format_track_name(number: int, stream: av.AudioStream) -> str:
    tags = [stream.metadata.get("title") or stream.metadata.get("name"), stream.language]
    description = ", ".join(tag[:60] for tag in tags if tag and tag != "und")
    return f"track {number} ({description})" if description else f"track {number}"


def _rank_stream(stream: av.AudioStream) -> tuple[bool, bool]:
    """A stream with a decoder ranks highest, then one that the file flags as its default."""
    return bool(stream.cctx), Disposition.default in stream.disposition


def _frame_to_array(frame: av.AudioFrame) -> Floats:
    return np.asarray(frame.to_ndarray(), np.float32).reshape(frame.samples, -1).T


def _decode_frames(
    container: InputContainer, stream: av.AudioStream, checker: IntegrityChecker
) -> Iterator[av.AudioFrame]:
    """Yield every frame of `stream` that decodes, and report packets and errors to `checker`."""
    try:
        for packet in container.demux():
            checker.record_packet(packet)
            if packet.stream_index != stream.index:
                continue
            try:
                frames = stream.decode(packet)
            except av.FFmpegError:
                checker.record_decoding_error(packet)
                continue
            checker.record_frames(packet, frames)
            yield from frames
    except av.InvalidDataError, av.EOFError:
        checker.record_demuxing_error()


class TrackDecoder:
    """Iterates over float32 blocks (channels, samples). The channel count may change.

    `track` counts audio tracks from 1; None means the file's default. The attributes are complete
    after an iteration.
    """

    def __init__(self, path: Path, track: int | None, check_cancelled: CancelCheck) -> None:
        self.path = path
        self.track = track
        self.sample_rate = 0  # 0 until known; then every block is resampled to it
        self.seconds_by_rate: defaultdict[int, float] = defaultdict(float)
        self.track_names: tuple[str, ...] = ()
        self.is_lossy = False
        self.gaps: list[Gap] = []
        self.is_damaged = False  # in a way that `gaps` does not account for
        self._check_cancelled = check_cancelled

    def __iter__(self) -> Iterator[Floats]:
        with self.path.open("rb") as file, self.path.open("rb") as header_file:
            if header_file.read(4) == b"RIFX":  # FFmpeg decodes its samples as little-endian
                yield from self._decode_big_endian_wav(file)
                self.is_damaged = bool(is_riff_truncated(header_file))
                return
            with _open_container(file) as container:
                stream = self._select_stream(container)
                self._configure_codec(stream, header_file)
                self._check_duration(stream, header_file)
                checker = IntegrityChecker(container, stream, header_file)
                yield from self._resample_frames(_decode_frames(container, stream, checker))
                self.gaps = checker.find_gaps()
                self.is_damaged = checker.is_damaged(self.gaps)

    def _select_track(self, track_count: int, default_track: int) -> int:
        if self.track and self.track > track_count:
            raise CochannelError(
                f"track must be at most its audio track count, {track_count}, got {self.track}"
            )
        self.track = self.track or default_track
        return self.track

    def _decode_big_endian_wav(self, file: BinaryIO) -> Iterator[Floats]:
        self._select_track(track_count=1, default_track=1)
        with soundfile.SoundFile(file) as wav_file:
            self.sample_rate = wav_file.samplerate
            check_duration_and_rate(wav_file.frames / self.sample_rate, self.sample_rate)
            for block in wav_file.blocks(_BLOCK_SAMPLES, dtype="float32", always_2d=True):
                yield block.T

    def _select_stream(self, container: InputContainer) -> av.AudioStream:
        streams = dict(enumerate(container.streams.audio, 1))
        if not streams:
            raise CochannelError("it contains no audio track")
        if container.format.name in _HEADERLESS_FORMATS:  # FFmpeg would assume 44.1 kHz
            raise CochannelError(
                f"it is raw {container.format.name} audio that states no sample rate; "
                "convert it to WAV"
            )
        self.track_names = tuple(_format_track_name(*item) for item in streams.items())
        default_track = max(streams, key=lambda number: _rank_stream(streams[number]))
        return streams[self._select_track(len(streams), default_track)]

    def _configure_codec(self, stream: av.AudioStream, header_file: BinaryIO) -> None:
        if not stream.cctx:
            codec_name = read_wav_codec_name(header_file) or stream.name
            raise CochannelError(
                f"there is no decoder for its codec ({codec_name}); convert it to WAV or FLAC"
            )
        stream.cctx.thread_count = 1
        self.is_lossy = not stream.cctx.codec.lossless
        if stream.cctx.name in _CODECS_WITH_CHECKSUMS:  # or corrupt frames decode as loud noise
            stream.cctx.options = {"err_detect": "crccheck+explode"}

    def _check_duration(self, stream: av.AudioStream, header_file: BinaryIO) -> None:
        """Reject an overlong file without decoding it.

        The stated duration may be wrong, so the file size or the packet durations must confirm it.
        """
        codec, stated_seconds = stream.cctx, get_stated_seconds(stream)
        if not is_too_long(stated_seconds):
            return
        if codec.name.startswith("pcm_") and codec.bit_rate:
            max_seconds = 8 * get_file_size(header_file) / codec.bit_rate
            check_duration_and_rate(min(stated_seconds, max_seconds), codec.sample_rate)
            return
        header_file.seek(0)
        with _open_container(header_file) as container:
            total_seconds, time_base = 0.0, float(stream.time_base or 0)
            for packet in container.demux(container.streams[stream.index]):
                self._check_cancelled()
                total_seconds += (packet.duration or 0) * time_base
                check_duration_and_rate(total_seconds, codec.sample_rate)

    def _resample_frames(self, frames: Iterator[av.AudioFrame]) -> Iterator[Floats]:
        self.seconds_by_rate.clear()
        for (input_rate, *_), uniform_frames in groupby(
            frames, lambda frame: (frame.sample_rate, frame.layout.name, frame.format.name)
        ):
            self.sample_rate = self.sample_rate or input_rate
            check_duration_and_rate(0, self.sample_rate)
            resampler = av.AudioResampler("flt", rate=self.sample_rate, frame_size=_BLOCK_SAMPLES)
            for frame in uniform_frames:
                self.seconds_by_rate[input_rate] += frame.samples / input_rate
                frame.pts = None
                yield from map(_frame_to_array, resampler.resample(frame))
            yield from map(_frame_to_array, resampler.resample(None))
