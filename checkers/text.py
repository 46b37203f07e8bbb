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

_SPACE_OR_X = bytes(ord(" " if byte in WHITESPACE else "x") for byte in range(256))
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
    return (data[begin:end].split() for begin, end in chunks(data, start, stop))


def chunks(data: bytes, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Ranges that end between tokens."""
    while start < stop:
        cut = _next_space(data, start + CHUNK_BYTES, stop)
        yield start, cut
        start = cut


def _next_space(data: bytes, start: int, stop: int) -> int:
    """`stop` if there is none. In a long token, `find` is many times faster than a regular expression."""
    for begin in range(start, stop, CHUNK_BYTES):
        found = [data.find(space, begin, min(begin + CHUNK_BYTES, stop)) for space in WHITESPACE]
        if max(found) >= 0:
            return min(offset for offset in found if offset >= 0)
    return stop


def token_start(data: bytes, offset: int) -> int:
    """The offset after the last whitespace before this one."""
    start = 0
    for space in WHITESPACE:
        start = data.rfind(space, start, offset) + 1 or start
    return start


def line_number(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1


def line_offset(data: bytes, number: int, start: int = 0) -> int:
    """Where line `number`, counted from `start`, begins, or the end of the data if it has fewer lines."""
    offset, breaks = start, number - 1
    while offset < len(data) and (in_chunk := data.count(b"\n", offset, offset + CHUNK_BYTES)) < breaks:
        offset, breaks = offset + CHUNK_BYTES, breaks - in_chunk
    if offset >= len(data):
        return len(data)
    for _ in range(breaks):
        offset = data.index(b"\n", offset) + 1
    return offset


def tokens_before(data: bytes, offset: int, start: int = 0) -> int:
    return sum(_count_tokens(data[begin:end]) for begin, end in chunks(data, start, offset))


def _count_tokens(chunk: bytes) -> int:
    """Faster than `split`, which makes an object of each."""
    shape = chunk.translate(_SPACE_OR_X)
    return shape.count(b" x") + shape.startswith(b"x")


def token_offset(data: bytes, index: int) -> int:
    """Where the token with this index starts, or where the last one ends if there are fewer."""
    for begin, end in chunks(data, 0, len(data)):
        pieces = data[begin:end].split(None, index)
        if index < len(pieces):
            return end - len(pieces[index])
        index -= len(pieces)
    return len(data.rstrip())


def line_and_token(data: bytes, offset: int) -> tuple[int, int]:
    """The numbers of the line, and of the token within it, that starts at `offset`."""
    line_start = data.rfind(b"\n", 0, offset) + 1
    return line_number(data, line_start), tokens_before(data, offset, line_start) + 1


def common_prefix_length(left: bytes, right: bytes) -> int:
    length, shorter = 0, min(len(left), len(right))
    for step in (CHUNK_BYTES, 1 << 10, 1 << 5, 1):
        while length + step <= shorter and left[length : length + step] == right[length : length + step]:
            length += step
    return length


def character_start(data: bytes, offset: int) -> int:
    """The nearest offset, at or before this one, that is not in the middle of a UTF-8 character."""
    for start in range(offset, max(offset - 4, -1), -1):
        if start >= len(data) or data[start] & 0xC0 != 0x80:
            return start
    return offset


def excerpt(data: bytes, start: int = 0) -> str:
    """A short piece of untrusted bytes that is safe to print."""
    start = character_start(data, start)
    stop = character_start(data, start + EXCERPT_BYTES)
    text = data[start:stop].decode(errors="backslashreplace")
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return ("..." if start else "") + shown + ("..." if stop < len(data) else "")
