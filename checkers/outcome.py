"""Runs a Python checker, and turns its return value or its WrongAnswer into a share of the points."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import NamedTuple, NoReturn

from checkers.errors import Mismatch, Place, WrongAnswer
from checkers.reader import Reader


class Outcome(NamedTuple):
    share: float
    message: str
    place: Place | None = None


class JuryFault(Exception):
    """The input, the answer or the checker is at fault, not the submission."""


class AnswerNeeded(Exception):
    """The checker read an answer that was not supplied."""


class _AbsentAnswer(Reader):
    """Stands in for a missing answer. It has no attributes, so any read reaches `__getattr__` and raises."""

    def __init__(self) -> None:
        pass

    def __getattr__(self, name: str) -> NoReturn:
        raise AnswerNeeded("the checker reads the jury's answer, and none was supplied")


def apply_check(
    check: Callable[[Reader, Reader, Reader], object], given: bytes | Reader, output: bytes, answer: bytes | None
) -> Outcome:
    """Runs `check`. Any exception but WrongAnswer propagates, since it is not the submission's fault."""
    output_reader = Reader(output, "output", WrongAnswer)
    answer_reader = _AbsentAnswer() if answer is None else Reader(answer, "answer", JuryFault)
    given_reader = given if isinstance(given, Reader) else Reader(given, "input", JuryFault)
    try:
        share = _as_share(check(given_reader, output_reader, answer_reader))
        output_reader.end()
    except Mismatch as error:
        return Outcome(0.0, str(error), error.place)
    except WrongAnswer as error:
        return Outcome(0.0, str(error) or "the checker rejected the output")
    return Outcome(share, "" if share == 1 else f"the checker gave {share * 100:g}% of the points")


def _as_share(returned: object) -> float:
    if returned is None:
        return 1.0
    if isinstance(returned, Real) and not isinstance(returned, bool) and returned <= 1 and not returned < 0:
        return float(returned)
    raise JuryFault(f"the checker returned {returned!r:.60}; expected None or a number from 0 to 1")
