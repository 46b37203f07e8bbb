"""What a problem's accepted outputs look like, and so what would be odd in one."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from checkers.text import parse_float

Number = int | float
Sort = Literal["number", "keyword", "text"]

MOST_DIGITS = 5000  # of any number that is tried

_SAMPLE_BYTES = 1 << 18
_INTEGER = re.compile(rb"0|-?[1-9]\d{0,999}")
_REFUSALS = (b"-1", b"no", b"impossible", b"none", b"no solution")
_KEYWORDS = (*_REFUSALS, b"yes", b"possible")
_STATES_NEGATIVES = re.compile(
    r"(?<![\w)}\]])[-\u2212](?:[2-9]|\d\d)|\|\w.{0,6}\|\s*(?:\u2264|<|\\le)|absolute value|be negative"
)
_STATES_64_BITS = re.compile(r"2\s*(?:\^|\*\*)\s*[{(]?6[234]|64-bit|\d{19}")
_POWER = re.compile(r"\b(10|2)\s*(?:\^|\*\*)\s*[{(]?(\d{1,9})")
_DIGITS = re.compile(r"\b1e(\d{1,9})|\b(\d{1,9})\$?[ -]digit")


class Norms(Struct, frozen=True):
    numbers: tuple[Number, ...]  # ascending
    words: tuple[bytes, ...]
    letters: bytes  # of the words that are not keywords
    refusals: tuple[bytes, ...]  # lines that say that there is no answer
    may_be_empty: bool
    may_be_negative: bool
    vast: Number  # no stated range is likely to reach this far


def norms_of(outputs: Sequence[bytes], statement: str) -> Norms:
    samples = [output[:_SAMPLE_BYTES] for output in outputs]
    values = {token: number_in(token) for token in sorted({token for each in samples for token in each.split()})}
    numbers = sorted(value for value in values.values() if value is not None)
    words = tuple(token for token, value in values.items() if value is None)
    signed = any(value < 0 and value != -1 for value in numbers)  # -1 is more often a marker than a value
    lines = {line.strip() for each in samples for line in each.splitlines()}
    # Bounds up to 2e18 are common whatever the answers are, so only what lies beyond is odd.
    widest_range = 1 << (64 if _STATES_64_BITS.search(statement) else 62)
    return Norms(
        numbers=tuple(numbers),
        words=words,
        letters=bytes(sorted(set(b"".join(word for word in words if word.lower() not in _KEYWORDS)))),
        refusals=tuple(sorted(line for line in lines if is_refusal(line) and not (signed and line == b"-1"))),
        may_be_empty=any(not each.strip() for each in samples),
        may_be_negative=signed or bool(_STATES_NEGATIVES.search(statement)),
        vast=max(widest_range, _stated_bound(statement) + 1, 1000 * max(map(abs, numbers), default=0)),
    )


def _stated_bound(statement: str) -> int:
    powers = _POWER.findall(statement) + [("10", "".join(groups)) for groups in _DIGITS.findall(statement)]
    bounds = [pow(int(base), min(int(exponent), 4 * MOST_DIGITS)) for base, exponent in powers]
    return max((bound for bound in bounds if bound > 1 << 64), default=0)


def number_in(token: bytes) -> Number | None:
    """Digits with a leading zero are a string, such as a row of a grid."""
    if _INTEGER.fullmatch(token):
        return int(token)
    return None if token.isdigit() else parse_float(token)


def is_refusal(line: bytes) -> bool:
    return line.strip().lower() in _REFUSALS


def sort_of(token: bytes, norms: Norms) -> Sort:
    if number_in(token) is None:
        return "keyword" if token.lower() in _KEYWORDS else "text"
    return "keyword" if token in norms.refusals else "number"
