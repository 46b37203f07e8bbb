"""Compares two JSON values, such as what a function returned and what it should."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from checkers.errors import WrongAnswer
from checkers.reader import Reader

_SHOWN = 60  # characters


class _Number(str):
    """As it was written, so that neither its length nor its precision is lost."""


def compare_json(output: Reader, answer: Reader, are_close: Callable[[bytes, bytes], bool]) -> None:
    """1 equals 1.0, but not true. The order of an object's keys does not matter."""
    expected, printed = _parsed(answer.rest()), output.rest()
    if not printed.strip():
        raise WrongAnswer("the program ended before the function returned")
    try:
        pending = [("", _parsed(printed), expected)]
    except (ValueError, RecursionError):
        raise WrongAnswer("what was returned is not a JSON value") from None
    while pending:
        place, got, wanted = pending.pop()
        if type(got) is not type(wanted):
            is_same = False
        elif isinstance(wanted, list):
            if is_same := len(got) == len(wanted):
                pending += [(f"{place}[{index}]", got[index], wanted[index]) for index in range(len(got))][::-1]
        elif isinstance(wanted, dict):
            if is_same := got.keys() == wanted.keys():
                pending += [(f"{place}[{_shown(key)}]", got[key], wanted[key]) for key in wanted][::-1]
        else:
            is_same = got == wanted or (isinstance(wanted, _Number) and _are_close(got, wanted, are_close))
        if not is_same:
            raise WrongAnswer(f"{f'at {place}: ' if place else ''}expected {_shown(wanted)}, got {_shown(got)}")


def _parsed(data: bytes) -> Any:
    return json.loads(data, parse_int=_Number, parse_float=_Number, parse_constant=_Number)


def _are_close(got: str, wanted: str, are_close: Callable[[bytes, bytes], bool]) -> bool:
    if not (got[-1].isdigit() and wanted[-1].isdigit()):  # NaN or Infinity
        return False
    try:
        return are_close(got.encode(), wanted.encode())
    except ArithmeticError:  # an exponent that no number has
        return False


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return f"a list of length {len(value)}"
    if isinstance(value, dict):
        shown = f"an object with the keys {json.dumps(sorted(value))}"
    else:
        shown = value if isinstance(value, _Number) else json.dumps(value)
    return shown if len(shown) <= _SHOWN else f"{shown[:_SHOWN]}..."
