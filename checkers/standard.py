"""Checkers that compare the output with the jury's answer, as bytes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from io import BytesIO
from itertools import chain, zip_longest
from types import MappingProxyType

from checkers.errors import WrongAnswer
from checkers.reader import Reader
from checkers.text import (
    EXCERPT_BYTES,
    common_prefix_length,
    excerpt,
    line_number,
    parse_float,
    token_batches,
    token_offset,
    token_position,
)

_ROUNDING_SLACK = 1e-15  # in binary, 0.500001 - 0.5 comes out just above 1e-6
_MAX_CUT_BYTES = 3  # an excerpt may end this much sooner, so as not to cut a character


def tokens(given: Reader, output: Reader, answer: Reader) -> None:
    """The same tokens in the same order, however they are spaced."""
    compare_tokens(output.rest(), answer.rest(), lambda got, wanted: False)


def floats(given: Reader, output: Reader, answer: Reader, *, tolerance: float = 1e-6) -> None:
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
    pairs = zip_longest(map(bytes.rstrip, BytesIO(printed)), map(bytes.rstrip, BytesIO(expected)))
    for number, (got, wanted) in enumerate(pairs, 1):
        if got != wanted and (got or wanted):
            raise WrongAnswer(f"line {number}: " + _describe_difference(got, wanted, quote="'"))


def exact(given: Reader, output: Reader, answer: Reader) -> None:
    """The same bytes."""
    printed, expected = output.rest(), answer.rest()
    if printed == expected:
        return
    offset = common_prefix_length(printed, expected)
    start = printed.rfind(b"\n", 0, offset) + 1
    got, wanted = (data[start : data.find(b"\n", start) + 1 or None] or None for data in (printed, expected))
    position = f"line {line_number(printed, offset)}, byte {offset - start + 1}"
    raise WrongAnswer(f"{position}: " + _describe_difference(got, wanted, quote="'"))


STANDARD: Mapping[str, Callable[..., None]] = MappingProxyType(
    {"tokens": tokens, "lines": lines, "exact": exact, "floats": floats}
)


def compare_tokens(printed: bytes, expected: bytes, close: Callable[[bytes, bytes], bool]) -> None:
    if printed == expected:
        return
    for index, (got, wanted) in enumerate(zip_longest(_tokens_of(printed), _tokens_of(expected))):
        if got != wanted and not (got and wanted and close(got, wanted)):
            position = token_position(printed, token_offset(printed, index))
            raise WrongAnswer(f"{position}: {_describe_difference(got, wanted)}")


def _tokens_of(data: bytes) -> Iterator[bytes]:
    return chain.from_iterable(token_batches(data, 0, len(data)))


def _describe_difference(got: bytes | None, wanted: bytes | None, quote: str = "") -> str:
    """Says `expected X, got Y`, with both cut around their first difference. None means that the data ended."""
    common = common_prefix_length(got or b"", wanted or b"")
    start = 0 if common < EXCERPT_BYTES - _MAX_CUT_BYTES else common - EXCERPT_BYTES // 2

    def show(side: bytes | None) -> str:
        return "the end of the output" if side is None else quote + excerpt(side, start) + quote

    return f"expected {show(wanted)}, got {show(got)}"
