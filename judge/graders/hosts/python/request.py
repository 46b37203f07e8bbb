"""Takes the judge's request, and reports to it. Both are described in graders/unit/messages.py."""

from __future__ import annotations

import contextlib
import gc
import json
import os
import sys
from os import _exit, write
from typing import Any, NoReturn

_REPORT = 3


def take_request(is_warm: bool) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Its settings and its files. A warm process returns once in each of its copies."""
    if is_warm:
        import ctypes

        from _judge_copies import become_copy  # type: ignore[import-not-found]

        gc.freeze()  # or each copy would have to copy every page that the collector looks at
        become_copy(ctypes.CDLL(None).syscall)
    fields = []
    with open(0, "rb", closefd=False) as request, open(os.devnull, "rb") as nothing:
        while length := request.read(4):
            fields.append(request.read(int.from_bytes(length, "big")))
        os.dup2(nothing.fileno(), 0)
    return json.loads(fields[0]), {name.decode(): content for name, content in zip(fields[1::2], fields[2::2])}


def report(*fields: str) -> None:
    write(_REPORT, "".join(field.replace("\0", "\\0") + "\0" for field in fields).encode(errors="backslashreplace"))


def finish(*fields: str) -> NoReturn:
    """Reports and exits at once, so that no test can catch it."""
    for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
        with contextlib.suppress(Exception):
            stream.flush()
    report(*fields)
    _exit(0)


def forget_modules(names: list[str]) -> None:
    """An exercise's calendar.py must be found before Python's own, which may be loaded already."""
    for name in names:
        sys.modules.pop(name, None)
