"""Which seeds and sizes a search asks its generator for."""

import itertools
from collections.abc import Iterator
from random import Random

from judge.model.package import Generation, Package

SEEDS = 1 << 31  # a generator that is a program may read its seed into an int
SMALL = 10
_TRIES_PER_SMALL_SIZE = 10
_TRIES_PER_DOUBLING = 20
_DEFAULT_MAX_SIZE = 1000  # for a problem that generates no tests


def generator_calls(package: Package, seed: int) -> Iterator[Generation]:
    """Each small size in turn; then a mix, mostly small, that grows to the largest size in the problem's plan."""
    assert package.generator
    rng = Random(str(seed))
    largest = max((test.generation.size for test in package.tests if test.generation), default=_DEFAULT_MAX_SIZE)
    largest = max(largest, 1)
    small = (min(size, largest) for size in range(1, SMALL + 1) for _ in range(_TRIES_PER_SMALL_SIZE))
    for size in itertools.chain(small, _mixed_sizes(rng, largest)):
        yield Generation(package.generator, int(rng.random() * SEEDS), size)


def _mixed_sizes(rng: Random, largest: int) -> Iterator[int]:
    """Sweeps up to `largest` again and again. Large inputs are slow, so most sizes stay far below the ceiling."""
    while True:
        for doublings in range(1, max((largest // SMALL).bit_length(), 1) + 1):
            ceiling = min(SMALL << doublings, largest)
            for _ in range(_TRIES_PER_DOUBLING):
                yield min(round(3 * (ceiling / 3) ** rng.random() ** 3), largest)
            yield ceiling
