"""Draws an array and prints its table, so that an answer always exists."""

from __future__ import annotations

from random import Random

from checkers.and_arrays import random_array
from checkers.and_table import MAX_VALUE, format_table

MAX_N = 100


def generate(rng: Random, size: int, shape: str | None = None) -> str:
    """n is `size` when a shape is named, and otherwise anything up to it."""
    largest = min(size, MAX_N)
    n = largest if shape else rng.randint(1, largest)
    return format_table(random_array(rng, n, MAX_VALUE, shape), diagonal=-1)
