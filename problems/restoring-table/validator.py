"""Checks the layout, the ranges, and that some array has this table."""

from checkers import Reader
from checkers.and_table import validate_table


def validate(given: Reader) -> None:
    validate_table(given, max_n=100, diagonal=-1)
