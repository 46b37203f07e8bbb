"""Holds an input to the statement."""

from itertools import combinations

from checkers import InvalidInput, Reader


def validate(given: Reader) -> None:
    n, target = given.row(2, 0, 2000)
    if not 2 <= n <= 1000:
        raise InvalidInput(f"n is {n}, not from 2 to 1000")
    if all(a + b != target for a, b in combinations(given.row(n, 0, 1000), 2)):
        raise InvalidInput("no pair adds up to the target")
