"""Which generators, seeds and sizes a search asks for."""

import itertools
from collections.abc import Iterator, Sequence
from random import Random

from msgspec.structs import replace

from judge.formats.generator_commands import SEED, SIZE, largest_number
from judge.model.package import Generation

SEEDS = 1 << 31  # a generator that is a program may read its seed into an int
SMALL = 10
_TRIES_PER_SMALL_SIZE = 10
_TRIES_PER_DOUBLING = 20
_MAX_LOWERED_SIZE = 1000
_SHARE_AT_FULL_SIZE = 0.04  # once the small sizes are done


def generator_calls(known: Sequence[Generation], seed: int, may_lower: bool) -> Iterator[Generation]:
    """Takes the known calls in turn. With `may_lower`, the numbers in their command lines are lowered."""
    rng = Random(str(seed))
    turns = itertools.zip_longest(*(_variations(call, rng, may_lower) for call in known))
    sizes = _sizes(rng, _MAX_LOWERED_SIZE)  # shared, so that it grows as fast with fifty commands as with one
    for index, call in enumerate(call for turn in turns for call in turn if call):
        if not call.lowered or (index >= SMALL * _TRIES_PER_SMALL_SIZE and rng.random() < _SHARE_AT_FULL_SIZE):
            yield call
        else:
            yield replace(call, size=min(next(sizes), call.size))


def _variations(call: Generation, rng: Random, may_lower: bool) -> Iterator[Generation]:
    command = " ".join(call.argv or ())
    if call.argv is None or SIZE in command:
        sizes = _sizes(rng, max(call.size, 1))
    elif may_lower and largest_number(call) > 1:
        call, sizes = replace(call, lowered=True), itertools.repeat(largest_number(call))
    else:
        sizes = itertools.repeat(1) if SEED in command else iter([1])
    return (replace(call, seed=int(rng.random() * SEEDS), size=size) for size in sizes)


def _sizes(rng: Random, largest: int) -> Iterator[int]:
    """Each small size in turn; then sweeps up to `largest`. Large inputs are slow, so most sizes stay far below it."""
    yield from (min(size, largest) for size in range(1, SMALL + 1) for _ in range(_TRIES_PER_SMALL_SIZE))
    while True:
        for doublings in range(1, max((largest // SMALL).bit_length(), 1) + 1):
            ceiling = min(SMALL << doublings, largest)
            for _ in range(_TRIES_PER_DOUBLING):
                yield min(round(3 * (ceiling / 3) ** rng.random() ** 3), largest)
            yield ceiling
