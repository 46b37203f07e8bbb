"""Checks the layout, the ranges, and that every case has an answer."""

from checkers import InvalidInput, Reader
from checkers.and_sums import MODULUS, first_impossible_length

MAX_CASES = 10**4
MAX_TOTAL_N = 10**5


def validate(given: Reader) -> None:
    (cases,) = given.row(1, 1, MAX_CASES)
    total = 0
    for case in range(1, cases + 1):
        (n,) = given.row(1, 1, MAX_TOTAL_N)
        total += n
        if total > MAX_TOTAL_N:
            raise InvalidInput(f"case {case}: the values of n add up to {total}, which is over {MAX_TOTAL_N}")
        k = first_impossible_length(given.row(n, 0, MODULUS - 1))
        if k is not None:
            raise InvalidInput(f"case {case}: no answer exists: no array has the sums from b[{k}] on")
