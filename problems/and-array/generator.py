"""Draws arrays and prints their sums, so that an answer always exists."""

from __future__ import annotations

from itertools import pairwise
from random import Random

from checkers.and_arrays import random_array
from checkers.and_sums import MAX_VALUE, and_sums

MAX_CASES = 10**4
MAX_TOTAL_N = 10**5


def generate(rng: Random, size: int, shape: str | None = None, cases: int = 1) -> str:
    """With a shape named, `cases` cases share `size` elements. Otherwise both numbers are drawn."""
    total = min(size, MAX_TOTAL_N)
    if shape is None:
        total = rng.randint(1, total)
        cases = rng.choice((1, rng.randint(1, min(total, MAX_CASES))))
    cuts = [0, *sorted(rng.sample(range(1, total), cases - 1)), total]
    lines = [str(cases)]
    for start, stop in pairwise(cuts):
        a = random_array(rng, stop - start, MAX_VALUE, shape)
        lines += [str(len(a)), " ".join(map(str, and_sums(a)))]
    return "\n".join(lines) + "\n"
