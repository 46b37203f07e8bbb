"""Summarises a problem's accepted outputs, so that the audit can tell which values would be unusual."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from checkers.text import parse_float

Number = int | float
TokenKind = Literal["number", "keyword", "text"]

MAX_PROBE_DIGITS = 5000  # the longest number that a probe uses as a value

_SAMPLE_BYTES = 1 << 18
_INTEGER = re.compile(rb"0|-?[1-9]\d{0,999}")
_NO_ANSWER = (b"-1", b"no", b"impossible", b"none", b"no solution")
_KEYWORDS = (*_NO_ANSWER, b"yes", b"possible")
_STATES_NEGATIVES = re.compile(
    r"(?<![\w)}\]])[-\u2212](?:[2-9]|\d\d)|\|\w.{0,6}\|\s*(?:\u2264|<|\\le)|absolute value|be negative"
)
_STATES_64_BITS = re.compile(r"2\s*(?:\^|\*\*)\s*[{(]?6[234]|64-bit|\d{19}")
_POWER = re.compile(r"\b(10|2)\s*(?:\^|\*\*)\s*[{(]?(\d{1,9})")
_DIGITS = re.compile(r"\b1e(\d{1,9})|\b(\d{1,9})\$?[ -]digit")


class OutputProfile(Struct, frozen=True):
    numbers: tuple[Number, ...]  # ascending
    words: tuple[bytes, ...]
    letters: bytes  # of the words that are not keywords
    no_answer_lines: tuple[bytes, ...]  # such as "-1" or "IMPOSSIBLE"
    may_be_empty: bool
    may_be_negative: bool
    too_large: Number  # values from here up are probably outside the problem's range


def profile_outputs(outputs: Sequence[bytes], statement: str) -> OutputProfile:
    samples = [output[:_SAMPLE_BYTES] for output in outputs]
    values = {token: parse_number(token) for token in sorted({token for each in samples for token in each.split()})}
    numbers = sorted(value for value in values.values() if value is not None)
    words = tuple(token for token, value in values.items() if value is None)
    signed = any(value < 0 and value != -1 for value in numbers)  # -1 usually means "no answer"
    lines = {line.strip() for each in samples for line in each.splitlines()}
    no_answer_lines = [line for line in lines if means_no_answer(line) and not (signed and line == b"-1")]
    # Checkers often allow up to 2e18 whatever the answers are, so only larger values are suspicious.
    widest_range = 1 << (64 if _STATES_64_BITS.search(statement) else 62)
    return OutputProfile(
        numbers=tuple(numbers),
        words=words,
        letters=bytes(sorted(set(b"".join(word for word in words if word.lower() not in _KEYWORDS)))),
        no_answer_lines=tuple(sorted(no_answer_lines)),
        may_be_empty=any(not each.strip() for each in samples),
        may_be_negative=signed or bool(_STATES_NEGATIVES.search(statement)),
        too_large=max(widest_range, _stated_bound(statement) + 1, 1000 * max(map(abs, numbers), default=0)),
    )


def _stated_bound(statement: str) -> int:
    powers = _POWER.findall(statement) + [("10", "".join(groups)) for groups in _DIGITS.findall(statement)]
    bounds = [pow(int(base), min(int(exponent), 4 * MAX_PROBE_DIGITS)) for base, exponent in powers]
    return max((bound for bound in bounds if bound > 1 << 64), default=0)


def parse_number(token: bytes) -> Number | None:
    """The token's value, or None. Digits with a leading zero, such as a grid row 0110, are not a number."""
    if _INTEGER.fullmatch(token):
        return int(token)
    return None if token.isdigit() else parse_float(token)


def means_no_answer(line: bytes) -> bool:
    return line.strip().lower() in _NO_ANSWER


def token_kind(token: bytes, profile: OutputProfile) -> TokenKind:
    if parse_number(token) is None:
        return "keyword" if token.lower() in _KEYWORDS else "text"
    return "keyword" if token in profile.no_answer_lines else "number"
