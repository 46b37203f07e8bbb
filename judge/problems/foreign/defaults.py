"""What we assume where a format says nothing."""

import os
from collections.abc import Iterable
from fractions import Fraction

from judge.model.package import TestRecipe
from judge.model.problem import MIB

POINTS = Fraction(100)
_LEAST_OUTPUT = 64 * MIB


def output_limit(tests: Iterable[TestRecipe]) -> int:
    """Roomy, so that a limit which the authors never set fails no right answer."""
    return max([_LEAST_OUTPUT, *(2 * os.path.getsize(test.answer) for test in tests if test.answer)])
