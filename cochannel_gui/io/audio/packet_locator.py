"""Locates the packets of a byte stream without timestamps, such as MP3, in its file."""

from array import array
from typing import BinaryIO

import av

from cochannel_gui.io.audio.headers import read_range

_MIN_SEARCH_BYTES = 2**14
_MAX_SEARCH_BYTES = 2**26
_TAG_SIGNATURES = (b"ID3", b"TAG", b"APETAGEX", b"LYRICSBEGIN")


class PacketLocator:
    """Counts the bytes between decoded packets. FFmpeg's ADTS offsets omit the skipped bytes.

    Attributes:
        first_offset: The byte offset of the first packet.
        skipped_sizes: For each packet, the undecodable bytes before it, excluding metadata tags.
        packet_sizes: For each packet, its size in bytes.
    """

    def __init__(self, file: BinaryIO) -> None:
        self.first_offset = 0
        self.skipped_sizes = array("q")
        self.packet_sizes = array("q")
        self._file = file
        self._end_offset = 0  # of the last packet
        self._is_synchronized = True  # until a packet is not found in the file

    def add_packet(self, packet: av.Packet[av.stream.Stream]) -> None:
        """Locate `packet`, which is the next one that decoded."""
        data = bytes(packet).lstrip(b"\0")
        if not self.packet_sizes:
            self._end_offset = self.first_offset = packet.pos or 0
        distance, is_tag = 0, False
        if self._is_synchronized and self._read_next_bytes(len(data)) != data:
            distance = self._find_distance(data)
            is_tag = self._read_next_bytes().startswith(_TAG_SIGNATURES)
        self.skipped_sizes.append(0 if is_tag else distance)
        self.packet_sizes.append(len(data))
        self._end_offset += distance + len(data)

    def has_partial_last_packet(self) -> bool:
        """Whether the last decoded packet is followed by bytes other than padding or a tag."""
        remainder = self._read_next_bytes().strip(b"\0")
        is_audio = bool(remainder) and not remainder.startswith(_TAG_SIGNATURES)
        return is_audio and self._is_synchronized

    def _read_next_bytes(self, size: int = 16) -> bytes:
        return read_range(self._file, self._end_offset, size)

    def _find_distance(self, data: bytes) -> int:
        """Return the bytes between the last packet and `data`, or 0 if the search fails."""
        search_size = _MIN_SEARCH_BYTES
        while search_size <= _MAX_SEARCH_BYTES:
            if (distance := self._read_next_bytes(search_size).find(data)) >= 0:
                return distance
            search_size *= 4
        self._is_synchronized = False
        return 0
