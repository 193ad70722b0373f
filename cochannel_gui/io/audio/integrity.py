"""Detects gaps, truncation and corruption in an audio track from the results of decoding it."""

from array import array
from collections.abc import Sequence
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer

from cochannel_gui.io.audio.gaps import Gap, estimate_byte_gaps, find_timestamp_gaps
from cochannel_gui.io.audio.headers import is_ogg_truncated, is_riff_truncated, read_xing_header
from cochannel_gui.io.audio.packet_locator import PacketLocator
from cochannel_gui.io.audio.timing import (
    get_end_seconds,
    get_start_delay_seconds,
    get_stated_seconds,
)

_DURATION_TOLERANCE_SECONDS = 0.2
_MIN_START_DELAY_SECONDS = 0.05
# Other formats may estimate their duration from the bit rate.
_FORMATS_WITH_TRACK_DURATION = ("aiff", "flac", "caf", "nistsphere", "mov", "wv")
_FORMATS_WITH_CONTAINER_DURATION = ("matroska", "flv")
_FORMATS_WITHOUT_TIMESTAMPS = ("mp3", "aac", "ac3", "eac3")


class IntegrityChecker:
    """Records the packets and errors of one pass over `stream`, then reports what is missing.

    `header_file` is a second handle to the file, so that seeking does not affect the demuxer.
    """

    def __init__(
        self, container: InputContainer, stream: av.AudioStream, header_file: BinaryIO
    ) -> None:
        self._container = container
        self._stream = stream
        self._header_file = header_file
        self._format_name = container.format.name.split(",")[0]
        self._has_timestamps = self._format_name not in _FORMATS_WITHOUT_TIMESTAMPS
        self._start_delay_seconds = get_start_delay_seconds(container, stream)
        self._locator = PacketLocator(header_file)
        # In seconds, for each packet that decoded.
        self._timestamps = array("d")
        self._durations = array("d")
        self._last_packets: dict[int, av.Packet[av.stream.Stream]] = {}  # by stream index
        self._has_corrupt_packet = False
        self._has_decoding_error = False
        self._has_demuxing_error = False

    def record_packet(self, packet: av.Packet[av.stream.Stream]) -> None:
        """Record a demuxed packet of any stream in the container."""
        if packet.pts is not None:
            self._last_packets[packet.stream_index] = packet
        if packet.stream_index == self._stream.index:
            self._has_corrupt_packet |= packet.is_corrupt

    def record_frames(
        self, packet: av.Packet[av.stream.Stream], frames: Sequence[av.AudioFrame]
    ) -> None:
        """Record that `packet` decoded to `frames`, which may be empty."""
        if not frames:
            return
        self._timestamps.append(np.nan if frames[0].time is None else frames[0].time)
        self._durations.append(sum(frame.samples / frame.sample_rate for frame in frames))
        if not self._has_timestamps:
            self._locator.add_packet(packet)

    def record_decoding_error(self, packet: av.Packet[av.stream.Stream]) -> None:
        """Record that `packet` failed to decode. Before the first frame, that delays the start."""
        self._has_decoding_error = True
        if not self._durations and self._has_timestamps:
            time_base = self._stream.time_base or 0
            self._start_delay_seconds += float((packet.duration or 0) * time_base)

    def record_demuxing_error(self) -> None:
        """Record that demuxing stopped at invalid data or at an unexpected end of file."""
        self._has_demuxing_error = True

    def find_gaps(self) -> list[Gap]:
        """Return the intervals missing from the decoded audio, in order."""
        if not self._durations:
            return []
        if not self._has_timestamps:
            return self._estimate_byte_stream_gaps()
        gaps = find_timestamp_gaps(np.asarray(self._timestamps), np.asarray(self._durations))
        if self._start_delay_seconds > _MIN_START_DELAY_SECONDS:
            gaps.insert(0, Gap(0, self._start_delay_seconds))
        return gaps

    def is_damaged(self, gaps: Sequence[Gap]) -> bool:
        """Whether the track is truncated or corrupt in a way that `gaps` does not account for."""
        if self._has_demuxing_error or not self._durations:
            return self._has_demuxing_error
        if not self._has_timestamps:
            return self._is_byte_stream_truncated(gaps)
        is_wav_truncated = is_riff_truncated(self._header_file)
        if is_wav_truncated or self._is_container_truncated(gaps):
            return True
        # The last packet of a WAV file that states no length is always marked corrupt.
        has_corrupt_packet = self._has_corrupt_packet and is_wav_truncated is None
        return (has_corrupt_packet or self._has_decoding_error) and not gaps

    def _estimate_byte_stream_gaps(self) -> list[Gap]:
        durations = np.asarray(self._durations)
        packet_sizes = np.asarray(self._locator.packet_sizes)
        header = read_xing_header(self._header_file, self._locator.first_offset)
        stated_seconds = None
        if header and header.missing_byte_count < packet_sizes.max():
            encoder_delay = float((self._stream.start_time or 0) * (self._stream.time_base or 0))
            stated_seconds = header.frame_count * float(np.median(durations)) - encoder_delay
        skipped_sizes = np.asarray(self._locator.skipped_sizes)
        return estimate_byte_gaps(skipped_sizes, packet_sizes, durations, stated_seconds)

    def _is_byte_stream_truncated(self, gaps: Sequence[Gap]) -> bool:
        if read_xing_header(self._header_file, self._locator.first_offset):
            return self._is_shorter_than_stated(float(np.sum(self._durations)), gaps)
        return self._locator.has_partial_last_packet()

    def _is_container_truncated(self, gaps: Sequence[Gap]) -> bool:
        if self._format_name in _FORMATS_WITH_TRACK_DURATION:
            return self._is_shorter_than_stated(sum(self._durations), gaps)
        if self._format_name in _FORMATS_WITH_CONTAINER_DURATION:
            end_seconds = max(map(get_end_seconds, self._last_packets.values()), default=0)
            stated_seconds = (self._container.duration or 0) / av.time_base
            return end_seconds < stated_seconds - _DURATION_TOLERANCE_SECONDS
        return self._format_name == "ogg" and is_ogg_truncated(self._header_file)

    def _is_shorter_than_stated(self, decoded_seconds: float, gaps: Sequence[Gap]) -> bool:
        total_seconds = decoded_seconds + sum(gap.duration_seconds for gap in gaps)
        return total_seconds < get_stated_seconds(self._stream) - _DURATION_TOLERANCE_SECONDS
