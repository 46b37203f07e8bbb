"""Reads the report of a program that was built with sanitizers. Pure."""

import os
import re
from collections.abc import Collection
from typing import NamedTuple

from judge import text

_UNDEFINED = r"(?m)^(?:\S*/)?([^/\n]+:\d+):\d+: runtime error: (.*)$"
_FRAME = r"(?m)^at (.*):(\d+)$"
_KIND = r"SUMMARY: AddressSanitizer: ([\w-]+)"
_ASSERTION = r"Assertion [`'](.*)' failed|terminate called after throwing an instance of '(.*)'"
_LEAK = r"leaked (\d+) bytes in (\d+) blocks"
_MEANINGS = {
    "SEGV": "invalid memory access",
    "FPE": "arithmetic error",
    "bad-free": "freed what was not allocated",
    "alloc-dealloc-mismatch": "freed in another way than it was allocated, as with delete for new[]",
    "ABRT": "aborted",
    "stack-overflow": "stack overflow, often from endless recursion",
}


class MemoryReport(NamedTuple):
    message: str
    is_leak: bool
    has_place: bool


def without_memory_map(stderr: bytes) -> bytes:
    """The map ends the report, and would crowd everything else out of an excerpt."""
    return stderr.partition(b"\nShadow bytes around")[0]


def crash_report(stderr: str, files: Collection[str]) -> str | None:
    """What went wrong, and at which line of the program's own `files`."""
    if undefined := re.search(_UNDEFINED, stderr):
        return f"crashed at {undefined[1]}: {undefined[2]}"
    place = _place(stderr, files)
    return f"crashed at {place}: {reason}" if place and (reason := _reason(stderr)) else None


def read_report(report: str, files: Collection[str]) -> MemoryReport:
    """Reads what supplied/memory_check.c wrote. Its place is in the program's own `files`, or else in a test."""
    place = _place(report, files) or _place(report, [path for path, _ in re.findall(_FRAME, report) if _is_built(path)])
    at = f" at {place}" if place else ""
    if leak := re.match(_LEAK, report):
        blocks = int(leak[2])
        origin = f", {'one of them ' if blocks > 1 else ''}allocated{at}" if place else ""
        message = f"leaked {text.count(int(leak[1]), 'byte')} in {text.count(blocks, 'block')}{origin}"
        return MemoryReport(message, True, bool(place))
    return MemoryReport(f"memory error{at}: {_reason(report) or 'see AddressSanitizer'}", False, bool(place))


def _is_built(path: str) -> bool:
    """Whether it is a source from the compiler's working folder."""
    return re.search(r"/judge-[0-9a-f]{16}/(?!\.judge/)", path) is not None


def _place(report: str, files: Collection[str]) -> str | None:
    own = {os.path.basename(name) for name in files if not name.startswith(".")}
    frames = [(os.path.basename(path), line) for path, line in re.findall(_FRAME, report)]
    return next((f"{name}:{line}" for name, line in frames if name in own), None)


def _reason(report: str) -> str | None:
    if not (kind := re.search(_KIND, report)):
        return None
    if kind[1] == "ABRT" and (failed := re.search(_ASSERTION, report)):
        return f"the check `{failed[1]}` failed" if failed[1] else f"uncaught {failed[2]}"
    return _MEANINGS.get(kind[1], kind[1].replace("-", " "))
