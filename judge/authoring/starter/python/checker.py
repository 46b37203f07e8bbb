"""Accepts any right pair, so it never looks at the jury's."""

from checkers import Reader, WrongAnswer


def check(given: Reader, output: Reader, answer: Reader) -> None:
    n, target = given.ints(2)
    values = given.ints(n)
    i, j = output.ints(2, 1, n)
    if i == j:
        raise WrongAnswer(f"position {i} is used twice")
    if values[i - 1] + values[j - 1] != target:
        raise WrongAnswer(f"{values[i - 1]} + {values[j - 1]} is not {target}")
