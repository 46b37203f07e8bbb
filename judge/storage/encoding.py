"""Values as the results database stores them."""

import json
import re
import time
from fractions import Fraction
from typing import TypeVar

import msgspec

T = TypeVar("T")


def to_json(value: object) -> str:
    try:
        return msgspec.json.encode(value, enc_hook=str).decode()
    except UnicodeEncodeError:  # a file's name need not be Unicode
        dumped = json.dumps(msgspec.to_builtins(value, enc_hook=str), ensure_ascii=False)
        # The backslash is escaped too, since msgspec would refuse to read a lone surrogate back.
        return re.sub("[\ud800-\udfff]", lambda found: rf"\\u{ord(found[0]):x}", dumped)


def from_json(stored: str, kind: type[T]) -> T:
    return msgspec.json.decode(stored, type=kind, dec_hook=lambda _, value: Fraction(value))


def from_score(score: Fraction | None) -> str | None:
    return None if score is None else str(score)


def to_score(stored: str | None) -> Fraction | None:
    return None if stored is None else Fraction(stored)


def timestamp(seconds: float | None = None) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(seconds))
