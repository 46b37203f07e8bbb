"""Accepts any array whose pairwise ANDs are the table."""

from checkers import Reader
from checkers.and_table import check_table


def check(given: Reader, output: Reader, answer: Reader) -> None:
    check_table(given, output)
