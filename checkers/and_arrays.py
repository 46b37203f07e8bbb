"""Random arrays for the bundled AND problems, in shapes that expose wrong solutions."""

from __future__ import annotations

from random import Random

SHAPES = ("dense", "rare", "nearly-full", "equal")


def random_array(rng: Random, n: int, max_value: int, shape: str | None) -> list[int]:
    """n values from 0 to `max_value`. Without a `shape`, the shape and the number of bits are random too."""
    full_width = width = max_value.bit_length()
    if shape is None:
        shape = rng.choice(SHAPES)
        width = min(rng.randint(1, full_width * 3 // 2), full_width)
    top = min((1 << width) - 1, max_value)
    if shape == "dense":
        return [rng.randint(0, top) for _ in range(n)]
    if shape == "equal":
        return [rng.choice((0, top, rng.randint(0, top)))] * n
    if shape == "rare":
        values = _rare_bits(rng, n, width)
    elif shape == "nearly-full":
        values = [value ^ ((1 << width) - 1) for value in _rare_bits(rng, n, width)]
    else:
        raise ValueError(f"unknown shape {shape!r}; expected one of {', '.join(SHAPES)}")
    return [value if value <= max_value else value ^ (1 << (width - 1)) for value in values]


def _rare_bits(rng: Random, n: int, width: int) -> list[int]:
    """Sets each bit in at most two elements, often the first or the last, to catch wrong loop bounds."""
    values = [0] * n
    for bit in range(width):
        for _ in range(rng.choice((0, 1, 2, 2))):
            values[rng.choice((0, n - 1, rng.randrange(n)))] |= 1 << bit
    return values
