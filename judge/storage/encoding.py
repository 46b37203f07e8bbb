"""Values as the results database stores them."""

import json
import time
from fractions import Fraction

import msgspec

from judge.text import escape_surrogates


def to_json(value: object) -> str:
    try:
        return msgspec.json.encode(value, enc_hook=str).decode()
    except UnicodeEncodeError:  # a file's name need not be Unicode
        return escape_surrogates(json.dumps(msgspec.to_builtins(value, enc_hook=str), ensure_ascii=False))


def from_score(score: Fraction | None) -> str | None:
    return None if score is None else str(score)


def to_score(stored: str | None) -> Fraction | None:
    return None if stored is None else Fraction(stored)


def timestamp(seconds: float | None = None) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(seconds))
