"""NumPy arrays in a ZIP archive. Sizes are checked before any memory is allocated."""

import math
import os
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np

from cochannel_gui.errors import CochannelError

# Audio and cochleagrams are stored uncompressed, so a project inflates to under ten times its size.
_MAX_INFLATION_RATIO = 30
_INFLATION_ALLOWANCE_BYTES = 2**24
# What `zipfile` and NumPy's header parser raise for corrupt bytes.
_PARSE_ERRORS = (
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    tokenize.TokenError,
    zipfile.BadZipFile,
    zlib.error,
)


@contextmanager
def _translate_parse_errors(name: str) -> Iterator[None]:
    """Wrap only library calls in this, or a programming error would be reported as damage."""
    try:
        yield
    except _PARSE_ERRORS as error:
        raise CochannelError(f"{name} cannot be read ({error!s:.100})") from None


def _check_inflated_size(archive: zipfile.ZipFile, file_size: int) -> None:
    """`zipfile` inflates no member beyond its declared size, so this bounds all that is read."""
    # It does inflate a whole bzip2 or LZMA block at once.
    methods = {member.compress_type for member in archive.infolist()}
    if not methods <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise CochannelError(
            f"the ZIP compression methods must be 0 (stored) or 8 (deflate), got {sorted(methods)}"
        )
    inflated_size = sum(member.file_size for member in archive.infolist())
    if inflated_size > _MAX_INFLATION_RATIO * file_size + _INFLATION_ALLOWANCE_BYTES:
        raise CochannelError(
            f"it declares {inflated_size / 1e6:,.0f} MB of data "
            f"in a file of {file_size / 1e6:,.1f} MB"
        )


def open_archive(file: BinaryIO) -> zipfile.ZipFile:
    """Open `file` for reading, unless it would inflate to many times its size."""
    with _translate_parse_errors("its ZIP directory"):
        archive = zipfile.ZipFile(file)
    _check_inflated_size(archive, os.fstat(file.fileno()).st_size)
    return archive


def get_member_size(archive: zipfile.ZipFile, name: str) -> int:
    """Return the declared size in bytes of the member `name`, which must exist."""
    try:
        return archive.getinfo(name).file_size
    except KeyError:
        raise CochannelError(f"{name} is missing") from None


def write_array(archive: zipfile.ZipFile, name: str, array: Any, compress: bool = False) -> None:
    """Write `array` as the member `name`.npy."""
    archive.compression = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
        np.save(file, array, allow_pickle=False)


def read_array(archive: zipfile.ZipFile, name: str, dtype: type, *shape: int | None) -> Any:
    """Read a finite array of `dtype` and `shape`, in which None matches any size above 0."""
    name = f"{name}.npy"
    member_size = get_member_size(archive, name)
    with _translate_parse_errors(name), archive.open(name) as file:
        if (version := np.lib.format.read_magic(file)) != (1, 0):
            raise CochannelError(f"{name} must have NumPy format version (1, 0), got {version}")
        actual_shape, _, actual_dtype = np.lib.format.read_array_header_1_0(file)
        data_size = member_size - file.tell()
    is_expected_shape = len(actual_shape) == len(shape) and all(
        actual > 0 if size is None else actual == size
        for size, actual in zip(shape, actual_shape, strict=True)
    )
    if actual_dtype != dtype or not is_expected_shape:
        raise CochannelError(
            f"{name} must be {np.dtype(dtype)} of shape {str(shape).replace('None', 'n')}, "
            f"got {actual_dtype} of shape {actual_shape}"
        )
    if (expected_size := math.prod(actual_shape) * actual_dtype.itemsize) != data_size:
        raise CochannelError(f"{name} must hold {expected_size} bytes of data, got {data_size}")
    with _translate_parse_errors(name), archive.open(name) as file:
        array = np.lib.format.read_array(file, allow_pickle=False)
        file.read(1)  # the checksum is compared only at the end
    # The extremes show any NaN, without a copy the size of the audio.
    if not np.isfinite([array.min(initial=0), array.max(initial=0)]).all():
        raise CochannelError(f"{name} holds values that are not finite")
    return array


def read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    """Read the member `name`. Unlike `ZipFile.read`, stop inflating at the declared size."""
    size = get_member_size(archive, name)
    with _translate_parse_errors(name), archive.open(name) as file:
        return file.read(size + 1)
