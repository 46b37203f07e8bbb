"""Reads tokens, numbers and lines. A failed read says where it failed and what it expected."""

from __future__ import annotations

import builtins
import re
from array import array
from typing import NoReturn

from checkers.text import (
    CHUNK_BYTES,
    MAX_DIGITS,
    TOKEN,
    WHITESPACE,
    excerpt,
    line_and_token,
    line_number,
    parse_float,
    parse_int,
)

_INTEGER_BYTES = b"-0123456789"
_BYTES_PER_INTEGER = 21  # enough for 64-bit values; longer ones only need more chunks
_BLANK_REST_OF_LINE = re.compile(rb"[^\S\n]*(?:\n|\Z)")
_LEADING_ZERO = re.compile(rb" (?:0\d|-0)")


class Reader:
    """Reads `data` from start to end. A failed read raises `fault`. Bounds are optional and inclusive."""

    def __init__(self, data: bytes, name: str, fault: type[Exception]) -> None:
        self._data = data
        self._name = name
        self._fault = fault
        self._offset = 0
        self._strict = False

    def token(self) -> str:
        """The next run of anything but ASCII whitespace."""
        token = self._next_token()
        if not token:
            self._reject(token, "a token")
        try:
            return token.decode()
        except UnicodeDecodeError:
            self._reject(token, "UTF-8 text")

    def int(self, low: builtins.int | None = None, high: builtins.int | None = None) -> builtins.int:
        """The next token, which must be ASCII digits with an optional minus."""
        token = self._next_token()
        value = parse_int(token)
        if value is None or not _within(value, low, high):
            size = f" of at most {MAX_DIGITS} digits" if len(token) > MAX_DIGITS else ""
            self._reject(token, "an integer" + (_describe_bounds(low, high) or size))
        return value

    def ints(
        self, count: builtins.int, low: builtins.int | None = None, high: builtins.int | None = None
    ) -> list[builtins.int]:
        """The same as calling `int` `count` times, but much faster."""
        values: list[int] = []
        while len(values) < count:
            text, tokens = self._peek_tokens(count - len(values))
            batch = _plain_integers(text, tokens)
            if batch and (low is None or min(batch) >= low) and (high is None or max(batch) <= high):
                self._offset += len(text)
                values += batch
            else:
                values += [self.int(low, high) for _ in range(len(tokens) or 1)]
        return values

    def int32s(self, count: builtins.int) -> array[builtins.int]:
        """Like `ints`, as an array of 32-bit values: the fastest way through a large input."""
        return array("i", self.ints(count, -(1 << 31), (1 << 31) - 1))

    def float(self, low: builtins.float | None = None, high: builtins.float | None = None) -> builtins.float:
        """The next token, which must be a finite number in decimal or exponent form."""
        token = self._next_token()
        value = parse_float(token)
        if value is None or not _within(value, low, high):
            self._reject(token, "a number" + _describe_bounds(low, high))
        return value

    def line(self) -> str:
        """The rest of the line, without its line break. After a line's last token, it reads the next line."""
        if self._offset and self._data[self._offset - 1] not in WHITESPACE:
            blank = _BLANK_REST_OF_LINE.match(self._data, self._offset)
            if blank:
                self._offset = blank.end()
        start, line = self._offset, self._peek_line()
        if not line:
            self._fail_on_line(start, f"expected a line, got the end of the {self._name}")
        self._offset += len(line)
        try:
            return line.decode().rstrip("\r\n")
        except UnicodeDecodeError as error:
            self._fail_on_line(start, f"expected UTF-8 text, got {excerpt(line, error.start)}")

    def row(
        self, count: builtins.int, low: builtins.int | None = None, high: builtins.int | None = None
    ) -> list[builtins.int]:
        """For validators: a whole line of `count` integers, with single spaces, no leading zeros and a line break."""
        self._strict = True
        start, line = self._offset, self._peek_line()
        if not line:
            self._fail_on_line(start, f"expected a line of integers, got the end of the {self._name}")
        format_error = _row_format_error(line, count)
        if format_error:
            self._fail_on_line(start, format_error)
        values = self.ints(count, low, high)
        self._offset = start + len(line)
        return values

    def rest(self) -> bytes:
        """Everything not yet read, as it is."""
        start, self._offset = self._offset, len(self._data)
        return self._data[start:]

    def at_end(self) -> bool:
        """Whether only whitespace is left."""
        return TOKEN.search(self._data, self._offset) is None

    def end(self) -> None:
        """Fails if a token is left or, once `row` has been used, anything at all."""
        if not self.at_end():
            self._reject(self._next_token(), f"the end of the {self._name}")
        if self._strict and self._offset < len(self._data):
            self._fail_on_line(self._offset, f"expected the end of the {self._name}, got blank space")

    def _next_token(self) -> bytes:
        match = TOKEN.search(self._data, self._offset)
        if not match:
            return b""
        self._offset = match.end()
        return match.group()

    def _peek_tokens(self, limit: builtins.int) -> tuple[bytes, list[bytes]]:
        """Up to `limit` whole tokens from the next chunk, and the text up to the end of the last of them."""
        stop = self._offset + min((limit + 1) * _BYTES_PER_INTEGER, CHUNK_BYTES)
        chunk = self._data[self._offset : stop]
        tokens = chunk.split(None, min(limit, CHUNK_BYTES))
        last_may_be_cut = stop < len(self._data) and not chunk[-1:].isspace()
        if len(tokens) > limit or last_may_be_cut:
            chunk = chunk[: -len(tokens.pop())]
        return chunk.rstrip(), tokens

    def _peek_line(self) -> bytes:
        return self._data[self._offset : self._data.find(b"\n", self._offset) + 1 or None]

    def _reject(self, token: bytes, expected: str) -> NoReturn:
        """Raises `fault` about the token just read. An empty token means the end of the data."""
        line, number = line_and_token(self._data, self._offset - len(token))
        got = excerpt(token) or f"the end of the {self._name}"
        raise self._fault(f"{self._name} line {line}, token {number}: expected {expected}, got {got}") from None

    def _fail_on_line(self, offset: builtins.int, message: str) -> NoReturn:
        raise self._fault(f"{self._name} line {line_number(self._data, offset)}: {message}") from None


def _plain_integers(text: bytes, tokens: list[bytes]) -> list[int]:
    """The tokens as integers, or [] if any of them must go through the slower `Reader.int`."""
    if text.translate(None, _INTEGER_BYTES + WHITESPACE):
        return []
    try:
        return list(map(int, tokens))
    except ValueError:
        return []


def _row_format_error(line: bytes, count: int) -> str | None:
    if not line.endswith(b"\n"):
        return "expected a line break at the end"
    body = line[:-1]
    stray = body.translate(None, _INTEGER_BYTES + b" ")
    if stray:
        first = stray.decode(errors="surrogateescape")[0].encode(errors="surrogateescape")
        return f"expected only integers and spaces, got '{excerpt(first)}'"
    padded = b" " + body + b" "
    if body and b"  " in padded:
        return "expected single spaces, and only between integers"
    if _LEADING_ZERO.search(padded):
        return "expected integers without leading zeros or -0"
    found = body.count(b" ") + 1 if body else 0
    if found != count:
        return f"expected {count} integer{'' if count == 1 else 's'}, got {found}"
    return None


def _within(value: float, low: float | None, high: float | None) -> bool:
    return (low is None or value >= low) and (high is None or value <= high)


def _describe_bounds(low: float | None, high: float | None) -> str:
    if low is None:
        return "" if high is None else f" of at most {_show_bound(high)}"
    if high is None:
        return f" of at least {_show_bound(low)}"
    return f" from {_show_bound(low)} to {_show_bound(high)}"


def _show_bound(bound: float) -> str:
    # str() refuses very long integers, and nobody would read them.
    if isinstance(bound, int) and bound.bit_length() > 128:
        return f"a {'negative ' if bound < 0 else ''}{bound.bit_length()}-bit number"
    return str(bound)
