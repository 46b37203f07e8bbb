"""Accepts any arrays whose sums are the given ones."""

from checkers import Reader, WrongAnswer
from checkers.and_sums import MAX_VALUE, MODULUS, and_sums


def check(given: Reader, output: Reader, answer: Reader) -> None:
    for case in range(1, given.int() + 1):
        n = given.int()
        b = given.ints(n)
        try:
            a = output.ints(n, 0, MAX_VALUE)
        except WrongAnswer as error:
            raise WrongAnswer(f"case {case}: {error}") from None
        for k, (actual, wanted) in enumerate(zip(and_sums(a), b), 1):
            if actual != wanted:
                raise WrongAnswer(f"case {case}: f(a)[{k}] mod {MODULUS} is {actual}, but b[{k}] is {wanted}")
