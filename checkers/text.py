"""Parses tokens and numbers, and formats positions and excerpts for messages."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

WHITESPACE = b" \t\n\r\v\f"
TOKEN = re.compile(rb"\S+")
CHUNK_BYTES = 1 << 15
EXCERPT_BYTES = 32
MAX_DIGITS = 100_000  # conversion takes more than linear time, so longer numbers are refused

_SPACE = re.compile(rb"\s")
_DECIMAL = re.compile(rb"-?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_DIRECT_DIGITS = 640  # int() takes this many whatever sys.set_int_max_str_digits says


def parse_int(token: bytes) -> int | None:
    negative = token.startswith(b"-")
    digits = token[1:] if negative else token
    if len(digits) > MAX_DIGITS or not digits.isdigit():
        return None
    return -_from_digits(digits) if negative else _from_digits(digits)


def _from_digits(digits: bytes) -> int:
    if len(digits) <= _DIRECT_DIGITS:
        return int(digits)
    half = len(digits) // 2
    scale: int = 10**half
    return _from_digits(digits[:-half]) * scale + _from_digits(digits[-half:])


def parse_float(token: bytes) -> float | None:
    if not _DECIMAL.fullmatch(token):
        return None
    value = float(token)
    return value if math.isfinite(value) else None


def token_batches(data: bytes, start: int, stop: int) -> Iterator[list[bytes]]:
    """The tokens of data[start:stop], a chunk at a time, since one list of them all takes too much memory."""
    while start < stop:
        space = _SPACE.search(data, start + CHUNK_BYTES, stop)
        cut = space.start() if space else stop
        yield data[start:cut].split()
        start = cut


def line_number(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1


def token_position(data: bytes, offset: int) -> str:
    """The position of the token that starts at `offset`, as in `line 3, token 2`."""
    line_start = data.rfind(b"\n", 0, offset) + 1
    before = sum(map(len, token_batches(data, line_start, offset)))
    return f"line {line_number(data, offset)}, token {before + 1}"


def excerpt(data: bytes, start: int = 0) -> str:
    """A short piece of untrusted bytes that is safe to print."""
    stop = start + EXCERPT_BYTES
    text = data[start:stop].decode(errors="backslashreplace")
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return ("..." if start else "") + shown + ("..." if stop < len(data) else "")
