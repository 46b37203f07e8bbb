"""Comparisons that overlook wording, and one way to choose any built-in comparison."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from functools import partial
from itertools import zip_longest
from typing import Any

from checkers.errors import WrongAnswer
from checkers.outcome import JuryFault
from checkers.reader import Reader
from checkers.standard import STANDARD
from checkers.text import excerpt, line_number

Check = Callable[[Reader, Reader, Reader], None]

# A dash or a dot after a word, a number or its like is punctuation, as in 3-5, ---7 or No.5.
_NUMBER = re.compile(rb"(?:(?<![\w-])-)?(?:\d+(?:\.\d+)?|(?<![\w.])\.\d+)(?:[eE][-+]?\d{1,9})?")


def numbers(given: Reader, output: Reader, answer: Reader, *, tolerance: float = 0) -> None:
    """The same numbers in the same order, whatever words surround them. 3.0 equals 3."""
    printed = output.rest()
    for count, (got, wanted) in enumerate(zip_longest(_NUMBER.finditer(printed), _NUMBER.finditer(answer.rest())), 1):
        if not got:
            raise WrongAnswer(f"expected {excerpt(wanted[0])} as number {count}, got the end of the output")
        if not (wanted and _is_close(got[0], wanted[0], tolerance)):
            expected = excerpt(wanted[0]) if wanted else "no more numbers"
            raise WrongAnswer(f"line {line_number(printed, got.start())}: expected {expected}, got {excerpt(got[0])}")


def regex(given: Reader, output: Reader, answer: Reader, *, ignore_case: bool = False) -> None:
    """The answer is a pattern that the whole output must match. Whitespace at the end of the output is optional."""
    try:
        pattern = re.compile(_as_text(answer.rest()).rstrip("\n"), re.IGNORECASE if ignore_case else 0)
    except re.error as error:
        raise JuryFault(f"the answer is not a regular expression: {error}") from None
    printed = _as_text(output.rest())
    if not any(map(pattern.fullmatch, dict.fromkeys([printed.rstrip(), printed.rstrip("\n"), printed]))):
        raise WrongAnswer("the output does not match the answer's pattern")


def json_value(given: Reader, output: Reader, answer: Reader, *, tolerance: float = 0) -> None:
    from checkers.json_values import compare_json

    compare_json(output, answer, partial(_is_close, tolerance=tolerance))


def comparison(name: str, options: Mapping[str, Any]) -> Check:
    own: dict[str, Callable[..., None]] = {"numbers": numbers, "regex": regex, "json": json_value}
    if name in own:
        return partial(own[name], **options)
    compare = partial(STANDARD[name], **{key: value for key, value in options.items() if key != "ignore_case"})
    if not options.get("ignore_case"):
        return compare
    return lambda given, output, answer: compare(given, _in_lower_case(output), _in_lower_case(answer))


def _is_close(got: bytes, wanted: bytes, tolerance: float) -> bool:
    value, target = Decimal(got.decode()), Decimal(wanted.decode())
    if value == target or not tolerance:
        return value == target
    exactly = Context(Emax=MAX_EMAX, Emin=MIN_EMIN)
    allowed = exactly.multiply(Decimal(str(tolerance)), max(Decimal(1), target.copy_abs()))
    return exactly.subtract(value, target).copy_abs() <= allowed


def _as_text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _in_lower_case(reader: Reader) -> Reader:
    return Reader(_as_text(reader.rest()).casefold().encode(errors="surrogateescape"), "output", WrongAnswer)
