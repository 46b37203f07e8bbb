"""Runs in the sandbox. Tells whether this Python's start can be made once, and shared by every run."""

from __future__ import annotations

import posix
import sys
from _thread import _count as count_threads

_TESTED_VERSIONS = range(10, 16)  # of CPython 3
_FREE_FDS = [4, 5, 6, 7]
# Start-up code with one of these words may prepare something for each run, such as its input or its random numbers.
_PER_RUN_WORDS = (b"seed(", b"Random(", b"stdin", b"stdout")


def can_be_shared(modules: set[str]) -> bool:
    """`modules` are those that its start loaded."""
    if sys.implementation.name != "cpython" or sys.version_info.minor not in _TESTED_VERSIONS or "t" in sys.abiflags:
        return False
    lowest = [posix.dup(0) for _ in _FREE_FDS]
    for fd in lowest:
        posix.close(fd)
    if lowest != _FREE_FDS or count_threads():  # copies would share an open file, and lack a thread
        return False
    return not any(word in code for code in map(_read, _startup_files(modules)) for word in _PER_RUN_WORDS)


def _startup_files(modules: set[str]) -> list[str]:
    """The .pth files, `sitecustomize`, and whatever they imported that is not in the standard library."""
    added = [name for name in modules - {"__main__"} if name.partition(".")[0] not in sys.stdlib_module_names]
    files = [getattr(sys.modules[name], "__file__", None) or "" for name in added]
    for folder in sys.path:
        if folder.endswith("-packages") and posix.access(folder, posix.R_OK):
            files += [f"{folder}/{name}" for name in posix.listdir(folder) if name.endswith(".pth")]
    return files


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""
