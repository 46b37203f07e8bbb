"""Values as the results database stores them."""

import json
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import msgspec


def to_json(value: object) -> str:
    try:
        return msgspec.json.encode(value, enc_hook=str).decode()
    except UnicodeEncodeError:  # a file's name need not be Unicode
        dumped = json.dumps(msgspec.to_builtins(value, enc_hook=str), ensure_ascii=False)
        # The backslash is escaped too, since msgspec would refuse to read a lone surrogate back.
        return re.sub("[\ud800-\udfff]", lambda found: rf"\\u{ord(found[0]):x}", dumped)


def decoder(kind: Any) -> Callable[[str], Any]:
    return msgspec.json.Decoder(kind, dec_hook=lambda _, value: Fraction(value)).decode


def from_score(score: Fraction | None) -> str | None:
    return None if score is None else str(score)


def to_score(stored: str | None) -> Fraction | None:
    return None if stored is None else Fraction(stored)
