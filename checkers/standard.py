"""Checkers that compare the output with the jury's answer, as bytes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from io import BytesIO
from itertools import compress, count, zip_longest
from operator import ne
from types import MappingProxyType

from checkers.errors import Mismatch, Place
from checkers.reader import Reader
from checkers.text import (
    EXCERPT_BYTES,
    chunks,
    common_prefix_length,
    excerpt,
    line_and_token,
    line_number,
    line_offset,
    parse_float,
    token_start,
)

_NOT_SPACE = re.compile(rb"\S")
_ROUNDING_SLACK = 1e-15  # in binary, 0.500001 - 0.5 comes out just above 1e-6
_MAX_CUT_BYTES = 3  # an excerpt may end this much sooner, so as not to cut a character

DEFAULT_TOLERANCE = 1e-6


def tokens(given: Reader, output: Reader, answer: Reader) -> None:
    """The same tokens in the same order, however they are spaced."""
    compare_tokens(output.rest(), answer.rest(), lambda got, wanted: False)


def floats(given: Reader, output: Reader, answer: Reader, *, tolerance: float = DEFAULT_TOLERANCE) -> None:
    """Like `tokens`, but numbers may be off by `tolerance`, absolute or relative to the answer."""

    def close(got: bytes, wanted: bytes) -> bool:
        value, target = parse_float(got), parse_float(wanted)
        if value is None or target is None:
            return False
        return abs(value - target) <= (tolerance + _ROUNDING_SLACK) * max(1.0, abs(target))

    compare_tokens(output.rest(), answer.rest(), close)


def lines(given: Reader, output: Reader, answer: Reader) -> None:
    """The same lines, apart from whitespace at their ends and blank lines after the last."""
    printed, expected = output.rest(), answer.rest()
    if printed == expected:
        return
    start = printed.rfind(b"\n", 0, common_prefix_length(printed, expected)) + 1
    pairs = zip_longest(_stripped_lines(printed, start), _stripped_lines(expected, start))
    for index, (got, wanted) in enumerate(pairs):
        if got != wanted and (got or wanted):
            first = line_number(printed, start)
            line_starts = line_offset(printed, index + 1, start), line_offset(expected, index + 1, start)
            column = common_prefix_length(printed[line_starts[0] :], expected[line_starts[1] :])
            shown_line = first + (index if got is not None else printed.count(b"\n", start))
            place = Place(line_starts[0] + column, line_starts[1] + column, shown_line)
            raise Mismatch(f"line {first + index}: " + _describe_difference(got, wanted, quote="'"), place)


def _stripped_lines(data: bytes, start: int) -> Iterable[bytes]:
    stream = BytesIO(data)
    stream.seek(start)
    return map(bytes.rstrip, stream)


def exact(given: Reader, output: Reader, answer: Reader) -> None:
    """The same bytes."""
    printed, expected = output.rest(), answer.rest()
    if printed == expected:
        return
    offset = common_prefix_length(printed, expected)
    start = printed.rfind(b"\n", 0, offset) + 1
    got, wanted = (data[start : data.find(b"\n", start) + 1 or None] or None for data in (printed, expected))
    line = line_number(printed, start)
    difference = _describe_difference(got, wanted, quote="'")
    raise Mismatch(f"line {line}, byte {offset - start + 1}: {difference}", Place(offset, offset, line))


STANDARD: Mapping[str, Callable[..., None]] = MappingProxyType(
    {"tokens": tokens, "lines": lines, "exact": exact, "floats": floats}
)


def compare_tokens(printed: bytes, expected: bytes, close: Callable[[bytes, bytes], bool]) -> None:
    """Tokens that are not equal must be `close`."""
    if printed == expected:
        return
    start = token_start(printed, common_prefix_length(printed, expected))
    output, answer = _TokenBatches(printed, start), _TokenBatches(expected, start)
    while size := min(output.fill(), answer.fill()):
        got, wanted = output.take(size), answer.take(size)
        if got == wanted:
            continue
        for index in compress(count(), map(ne, got, wanted)):
            if not close(got[index], wanted[index]):
                offsets = output.offset(index - size), answer.offset(index - size)
                raise _token_mismatch(printed, got[index], wanted[index], *offsets)
    if output.peek() or answer.peek():
        raise _token_mismatch(printed, output.peek(), answer.peek(), output.offset(0), answer.offset(0))


class _TokenBatches:
    """Splits data a chunk at a time, since one list of all its tokens takes too much memory."""

    def __init__(self, data: bytes, start: int) -> None:
        self._data = data
        self._chunks = chunks(data, start, len(data))
        self._chunk_start = start
        self._tokens: list[bytes] = []
        self._taken = 0

    def fill(self) -> int:
        """How many tokens can be taken at once. It is 0 only at the end."""
        while self._taken == len(self._tokens) and (chunk := next(self._chunks, None)):
            self._chunk_start, stop = chunk
            self._tokens, self._taken = self._data[self._chunk_start : stop].split(), 0
        return len(self._tokens) - self._taken

    def take(self, size: int) -> list[bytes]:
        self._taken += size
        return self._tokens[self._taken - size : self._taken]

    def peek(self) -> bytes | None:
        return self._tokens[self._taken] if self.fill() else None

    def offset(self, index: int) -> int:
        """Where a token of this chunk starts, or else where the last one ends. The next to be taken has index 0."""
        end = self._chunk_start
        for token in self._tokens[: self._taken + index]:
            end = self._data.index(token, end) + len(token)
        found = _NOT_SPACE.search(self._data, end)
        return found.start() if found else len(self._data.rstrip())


def _token_mismatch(
    printed: bytes, got: bytes | None, wanted: bytes | None, output_offset: int, answer_offset: int
) -> Mismatch:
    line, token = line_and_token(printed, output_offset)
    message = f"line {line}, token {token}: {_describe_difference(got, wanted)}"
    return Mismatch(message, Place(output_offset, answer_offset, line))


def _describe_difference(got: bytes | None, wanted: bytes | None, quote: str = "") -> str:
    """Says `expected X, got Y`, with both cut around their first difference. None means that the data ended."""
    common = common_prefix_length(got or b"", wanted or b"")
    start = 0 if common < EXCERPT_BYTES - _MAX_CUT_BYTES else common - EXCERPT_BYTES // 2

    def show(side: bytes | None) -> str:
        return "the end of the output" if side is None else quote + excerpt(side, start) + quote

    return f"expected {show(wanted)}, got {show(got)}"
