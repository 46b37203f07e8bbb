"""Waits for a user to save a file."""

import contextlib
import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from judge.languages.sources import files_under

_POLL_S = 0.2  # polling also works on network drives and in WSL, where the kernel reports no changes


def saves(paths: Sequence[Path]) -> Iterator[None]:
    """Yields at once, and then each time that the files have changed and have stopped changing."""
    judged = latest = _stamps(paths)
    yield
    while True:
        time.sleep(_POLL_S)
        before, latest = latest, _stamps(paths)
        if latest == before != judged:
            judged = latest
            yield


def _stamps(paths: Sequence[Path]) -> dict[Path, tuple[int, int]]:
    stamps = {}
    for path in paths:
        with contextlib.suppress(OSError):  # an editor may remove a file before it writes the new one
            for file in files_under(path) if path.is_dir() else [path]:
                info = os.stat(file)
                stamps[file] = info.st_size, info.st_mtime_ns
    return stamps
