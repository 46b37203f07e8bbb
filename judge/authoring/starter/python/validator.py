"""Holds an input to the statement. A group's validator_args arrive as keyword arguments."""

from itertools import combinations

from checkers import InvalidInput, Reader


def validate(given: Reader, max_n: int = 1000, ordered: bool = False) -> None:
    n, target = given.row(2, 0, 2000)
    if not 2 <= n <= max_n:
        raise InvalidInput(f"n is {n}, not from 2 to {max_n}")
    values = given.row(n, 0, 1000)
    if ordered and values != sorted(values):
        raise InvalidInput("the list is not sorted")
    if all(a + b != target for a, b in combinations(values, 2)):
        raise InvalidInput("no pair adds up to the target")
