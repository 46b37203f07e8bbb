"""The comparison that a Kattis package gets when it has no output validator of its own."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import zip_longest

from checkers.errors import WrongAnswer
from checkers.reader import Reader
from checkers.standard import compare_tokens
from checkers.text import common_prefix_length, excerpt, line_number, parse_float

_SWITCHES = ("case_sensitive", "space_change_sensitive")
_TOLERANCES = ("float_tolerance", "float_absolute_tolerance", "float_relative_tolerance")
_WHITESPACE_RUN = re.compile(rb"\A\s*|\s+")


def default_validator(args: Sequence[str]) -> Callable[[Reader, Reader, Reader], None]:
    """Makes a checker from Kattis flags; a repeated tolerance takes its last value. A bad flag is a ValueError."""
    absolute = relative = None
    words = iter(args)
    for flag in words:
        if flag in _TOLERANCES:
            tolerance = _number(next(words, "").encode())
            if tolerance is None or tolerance < 0:
                raise ValueError(f"{flag} needs a number after it, such as 1e-6")
            absolute = absolute if flag == "float_relative_tolerance" else tolerance
            relative = relative if flag == "float_absolute_tolerance" else tolerance
        elif flag not in _SWITCHES:
            raise ValueError(f"the default validator has no flag '{flag}'; use {', '.join(_SWITCHES + _TOLERANCES)}")
    ignores_case, tolerant = "case_sensitive" not in args, (absolute, relative) != (None, None)

    def close(got: bytes, wanted: bytes) -> bool:
        target = _number(wanted) if tolerant else None
        if target is None:
            return ignores_case and got.lower() == wanted.lower()
        value = _number(got)
        return value is not None and abs(value - target) <= max(absolute or 0, (relative or 0) * abs(target))

    def check(given: Reader, output: Reader, answer: Reader) -> None:
        printed, expected = output.rest(), answer.rest()
        compare_tokens(printed, expected, close)
        if "space_change_sensitive" in args and printed != expected:
            _compare_whitespace(printed, expected)

    return check


def _number(token: bytes) -> float | None:
    return parse_float(token[1:] if token[:1] == b"+" and token[1:2] != b"-" else token)


def _compare_whitespace(printed: bytes, expected: bytes) -> None:
    start = len(printed[: common_prefix_length(printed, expected)].rstrip())
    runs = _WHITESPACE_RUN.finditer(printed, start), _WHITESPACE_RUN.finditer(expected, start)
    for printed_run, expected_run in zip_longest(*runs):
        got, wanted = printed_run[0] if printed_run else b"", expected_run[0] if expected_run else b""
        if got != wanted:
            line = line_number(printed, printed_run.start() if printed_run else len(printed))
            raise WrongAnswer(f"line {line}: expected the whitespace '{excerpt(wanted)}', got '{excerpt(got)}'")
