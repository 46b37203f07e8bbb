"""The points and the output limit for formats that do not state them."""

import os
from collections.abc import Iterable
from fractions import Fraction

from judge.model.package import TestRecipe
from judge.model.problem import MIB

POINTS = Fraction(100)
_MIN_OUTPUT_LIMIT = 64 * MIB


def output_limit(tests: Iterable[TestRecipe]) -> int:
    """64 MiB or twice the largest answer, so that a limit the authors never set fails no right output."""
    return max([_MIN_OUTPUT_LIMIT, *(2 * os.path.getsize(test.answer) for test in tests if test.answer)])
