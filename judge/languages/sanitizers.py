"""Reads the report of a program that was built with sanitizers. Pure."""

import os
import re
from collections.abc import Collection

_UNDEFINED = r"(?m)^(?:\S*/)?([^/\n]+:\d+):\d+: runtime error: (.*)$"
_FRAME = r"(?m)^at (.*):(\d+)$"
_KIND = r"SUMMARY: AddressSanitizer: ([\w-]+)"
_ASSERTION = r"Assertion [`'](.*)' failed|terminate called after throwing an instance of '(.*)'"
_MEANINGS = {
    "SEGV": "invalid memory access",
    "FPE": "arithmetic error",
    "ABRT": "aborted",
    "stack-overflow": "stack overflow, often from endless recursion",
}


def without_memory_map(stderr: bytes) -> bytes:
    """The map ends the report, and would crowd everything else out of an excerpt."""
    return stderr.partition(b"\nShadow bytes around")[0]


def crash_report(stderr: str, files: Collection[str]) -> str | None:
    """What went wrong, and at which line of the program's own `files`."""
    if undefined := re.search(_UNDEFINED, stderr):
        return f"crashed at {undefined[1]}: {undefined[2]}"
    own = {os.path.basename(name) for name in files}
    frames = [(os.path.basename(path), line) for path, line in re.findall(_FRAME, stderr)]
    place, kind = next((f"{name}:{line}" for name, line in frames if name in own), None), re.search(_KIND, stderr)
    if not (place and kind):
        return None
    reason = _MEANINGS.get(kind[1], kind[1].replace("-", " "))
    if kind[1] == "ABRT" and (failed := re.search(_ASSERTION, stderr)):
        reason = f"the check `{failed[1]}` failed" if failed[1] else f"uncaught {failed[2]}"
    return f"crashed at {place}: {reason}"
