"""Random numbers that are the same on every Python, and that can be recorded and replayed."""

from __future__ import annotations

import random
from bisect import bisect_right
from collections.abc import Iterable, MutableSequence, Sequence
from itertools import accumulate
from typing import Any, TypeVar, final

T = TypeVar("T")

_WORD = 1 << 53  # the number of values that Random.random() can take
_SPARE_BITS = 20  # extra random bits, which keep the modulo bias under one in a million


@final
class FixedRandom(random.Random):
    """A `random.Random` that builds every result from choices of an integer below n.

    A smaller choice gives a simpler result, so `judge stress` can shrink an input by replaying smaller choices. The
    choices come from `replay`, or else from `Random.random()`, the only sequence that is the same in every Python
    version. With `record`, each choice is appended to `recorded` as (value, n).
    """

    def __new__(cls, seed: int, replay: Sequence[int] | None = None, *, record: bool = False) -> FixedRandom:
        # Before Python 3.11 the base class takes these arguments for a seed.
        return super().__new__(cls)

    def __init__(self, seed: int, replay: Sequence[int] | None = None, *, record: bool = False) -> None:
        super().__init__(seed)
        self._next_fraction = super().random
        self._replay = None if replay is None else iter(replay)
        self._record = record
        self.recorded: list[tuple[int, int]] = []

    def _below(self, n: int) -> int:
        if n < 1:
            raise ValueError("cannot choose from an empty range")
        if self._replay is None:
            value, span = int(self._next_fraction() * _WORD), _WORD
            while span >> _SPARE_BITS < n:
                value, span = value * _WORD + int(self._next_fraction() * _WORD), span * _WORD
            value %= n
        else:
            value = max(0, min(next(self._replay, 0), n - 1))
        if self._record:
            self.recorded.append((value, n))
        return value

    def random(self) -> float:
        return self._below(_WORD) / _WORD

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()

    def getrandbits(self, k: int, /) -> int:
        return self._below(1 << k)

    def randbytes(self, n: int) -> bytes:
        return bytes(self._below(256) for _ in range(n))

    def randint(self, a: int, b: int) -> int:
        return a + self._below(b - a + 1)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if stop is None:
            start, stop = 0, start
        return start + step * self._below(-((start - stop) // step))

    def choice(self, seq: Any) -> Any:
        if not len(seq):
            raise IndexError("cannot choose from an empty sequence")
        return seq[self._below(len(seq))]

    def choices(
        self, population: Any, weights: Iterable[Any] | None = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        if weights is not None:
            if cum_weights is not None:
                raise TypeError("give weights or cum_weights, not both")
            cum_weights = list(accumulate(weights))
        if cum_weights is None:
            return [self.choice(population) for _ in range(k)]
        if len(cum_weights) != len(population) or not cum_weights[-1] > 0:
            raise ValueError("expected one weight for each element, and a positive total")
        last = len(population) - 1
        return [population[bisect_right(cum_weights, self.random() * cum_weights[-1], 0, last)] for _ in range(k)]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        for i in range(len(x) - 1):
            j = i + self._below(len(x) - i)
            x[i], x[j] = x[j], x[i]

    def sample(self, population: Sequence[T], k: int, *, counts: Iterable[int] | None = None) -> list[T]:
        if counts is not None:
            ends = list(accumulate(counts))
            if len(ends) != len(population):
                raise ValueError("expected one count for each element")
            return [population[bisect_right(ends, i)] for i in self.sample(range(ends[-1] if ends else 0), k)]
        if not 0 <= k <= len(population):
            raise ValueError(f"cannot sample {k} of {len(population)} elements")
        # A shuffle that stores only what it moved, so that sampling a huge range is cheap.
        moved: dict[int, int] = {}
        picked = []
        for i in range(k):
            j = i + self._below(len(population) - i)
            picked.append(population[moved.get(j, j)])
            moved[j] = moved.get(i, i)
        return picked
