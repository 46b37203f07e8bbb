"""Tells when a rejected output differs from the answer only in a way that is easy to overlook. Pure."""

import re
from collections.abc import Callable

_MAX_BYTES = 1 << 16  # exercises print little, and a long output is not worth comparing again
_PROMPT = re.compile(rb"(?m)^(?=[^\n]*?[A-Za-z\x80-\xff])[^\n]*(?:[^\d\n]:|\d:(?!\d)|[?>])[ \t]*")


def near_miss(output: bytes, answer: bytes, accepts: Callable[[bytes, bytes], bool]) -> str:
    """Words to add to the checker's message, or nothing."""
    if max(len(output), len(answer)) > _MAX_BYTES:
        return ""
    if accepts(_lower(output), _lower(answer)):
        return "; only upper and lower case differ"
    if _joined(output) == _joined(answer):
        return "; only the spacing differs"
    if _joined(_lower(output)) == _joined(_lower(answer)):
        return "; only case and spacing differ"
    bare = _PROMPT.sub(b"", answer).strip()
    if bare and accepts(_PROMPT.sub(b"", output).strip(), bare):
        return "; only a prompt or a label differs"
    return ""


def _lower(data: bytes) -> bytes:
    return data.decode(errors="surrogateescape").lower().encode(errors="surrogateescape")


def _joined(data: bytes) -> bytes:
    return b"".join(data.split())
