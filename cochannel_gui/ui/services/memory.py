"""Limits the free memory that glibc's allocator keeps. Elsewhere, these functions do nothing."""

import ctypes
import sys

_M_ARENA_MAX = -8  # from malloc.h


def _call_libc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


def use_single_malloc_arena() -> None:
    """Let each new thread reuse the memory that the others have freed."""
    _call_libc("mallopt", _M_ARENA_MAX, 1)


def release_free_memory() -> None:
    """Return the allocator's free pages to the operating system."""
    _call_libc("malloc_trim", 0)
