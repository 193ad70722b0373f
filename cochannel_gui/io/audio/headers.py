"""Reads the header fields of audio files that FFmpeg does not report."""

import os
import re
import struct
from typing import BinaryIO, NamedTuple

_MIN_PLACEHOLDER_RIFF_BYTES = 0x7FFF0000  # recorders that cannot seek state 0, or at least this
_MAX_OGG_PAGE_BYTES = 65307
_OGG_HEADER_BYTES = 27  # the last one is the length of the segment table that follows
_WAV_CODEC_NAMES = {1: "PCM", 3: "floating-point PCM"}


def read_range(file: BinaryIO, start: int, size: int) -> bytes:
    """Read up to `size` bytes from the offset `start`, which is clamped to 0."""
    file.seek(max(start, 0))
    return file.read(size)


def get_file_size(file: BinaryIO) -> int:
    """Return the size of an open file in bytes."""
    return os.fstat(file.fileno()).st_size


def is_riff_truncated(file: BinaryIO) -> bool | None:
    """Whether a WAV file is shorter than its header states, or None if it is not RIFF or RIFX."""
    header = read_range(file, 0, 8)
    if header[:4] not in (b"RIFF", b"RIFX"):
        return None
    stated_size = int.from_bytes(header[4:], "big" if header[:4] == b"RIFX" else "little")
    return get_file_size(file) < stated_size < _MIN_PLACEHOLDER_RIFF_BYTES


def is_ogg_truncated(file: BinaryIO) -> bool:
    """Whether the last Ogg page is incomplete."""
    tail = read_range(file, get_file_size(file) - _MAX_OGG_PAGE_BYTES, _MAX_OGG_PAGE_BYTES)
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < _OGG_HEADER_BYTES:
        return True
    table_end = _OGG_HEADER_BYTES + page[_OGG_HEADER_BYTES - 1]
    return len(page) < table_end + sum(page[_OGG_HEADER_BYTES:table_end])


class XingHeader(NamedTuple):
    """The length that an MP3 encoder stated."""

    frame_count: int
    missing_byte_count: int  # the stated size minus the actual size


def read_xing_header(file: BinaryIO, first_packet_offset: int) -> XingHeader | None:
    """Return the Xing or Info header before the first packet, or None if none applies."""
    start = max(first_packet_offset - 1500, 0)
    header = read_range(file, start, first_packet_offset - start)
    match = re.search(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f](.{8})", header, re.DOTALL)
    if not match:
        return None
    frame_count, stated_size = struct.unpack(">II", match[1])
    actual_size = get_file_size(file) - start - match.start()
    # FFmpeg ignores the header of a file that is 1/16 longer, as concatenated files are.
    is_concatenated = actual_size >= stated_size * 17 / 16
    return None if is_concatenated else XingHeader(frame_count, stated_size - actual_size)


def read_wav_codec_name(file: BinaryIO) -> str | None:
    """Return the bit depth and format of a WAV file as text, or None for another file."""
    header = read_range(file, 0, 4096)
    match = re.search(rb"fmt ....(.{16})", header, re.DOTALL)
    if header[8:12] != b"WAVE" or not match:
        return None
    format_tag, *_, bit_depth = struct.unpack("<HHIIHH", match[1])
    return f"{bit_depth}-bit {_WAV_CODEC_NAMES.get(format_tag, f'WAV format 0x{format_tag:04X}')}"
