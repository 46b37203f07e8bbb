"""Tables with b[i][j] = a[i] AND a[j] off the diagonal, and a fixed filler on it."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterable
from functools import reduce
from operator import or_

from checkers.errors import InvalidInput, WrongAnswer
from checkers.reader import Reader

MAX_VALUE = 10**9


def format_table(a: list[int], diagonal: int) -> str:
    """The problem's input for which `a` is a correct answer."""
    rows = (" ".join(map(str, _table_row(a, i, diagonal))) for i in range(len(a)))
    return "\n".join([str(len(a)), *rows, ""])


def check_table(given: Reader, output: Reader) -> None:
    n = given.int()
    mismatch = _first_mismatch(output.ints(n, 0, MAX_VALUE), (given.int32s(n) for _ in range(n)))
    if mismatch:
        raise WrongAnswer(mismatch)


def validate_table(given: Reader, max_n: int, diagonal: int) -> None:
    (n,) = given.row(1, 1, max_n)
    table = [given.row(n, high=MAX_VALUE) for _ in range(n)]
    # Every answer contains the bits of `least`, and adding bits cannot fix an AND that is already too large.
    least = []
    for i, row in enumerate(table, 1):
        if row[i - 1] != diagonal:
            raise InvalidInput(f"b[{i}][{i}] is {row[i - 1]}, but the diagonal must be {diagonal}")
        forced = reduce(or_, row[: i - 1] + row[i:], 0)
        if forced < 0:
            raise InvalidInput(f"row {i} has a negative entry off the diagonal")
        if forced > MAX_VALUE:
            raise InvalidInput(f"no answer exists: row {i} needs a[{i}] >= {forced}, which is over {MAX_VALUE}")
        least.append(forced)
    mismatch = _first_mismatch(least, (array("i", row) for row in table))
    if mismatch:
        raise InvalidInput(f"no answer exists: with only the bits that the rows require, {mismatch}")


def _table_row(a: list[int], i: int, diagonal: int) -> list[int]:
    own = a[i]
    row = [own & other for other in a]
    row[i] = diagonal
    return row


def _packed(values: array[int]) -> int:
    return int.from_bytes(values, sys.byteorder)


def _first_mismatch(a: list[int], table: Iterable[array[int]]) -> str | None:
    """Describes the first entry that `a` does not give. A row is packed in one integer, so one AND checks it."""
    packed, ones = _packed(array("i", a)), _packed(array("i", [1] * len(a)))
    for i, row in enumerate(table):
        row[i] = a[i]
        if packed & (a[i] * ones) != _packed(row):
            actual = _table_row(a, i, a[i])
            j = next(j for j, entry in enumerate(row) if entry != actual[j])
            return f"a[{i + 1}] AND a[{j + 1}] is {actual[j]}, but b[{i + 1}][{j + 1}] is {row[j]}"
    return None
